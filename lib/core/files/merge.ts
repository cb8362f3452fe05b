import { diffArrays } from "diff";

/** Comparing takes time by the square of this, on the thread that serves requests. */
const MOST_CHANGED_LINES = 1_000;

/** Lines `start` up to `end` of the base become `lines`. */
interface Splice {
  start: number;
  end: number;
  lines: string[];
}

/** Each keeps its own ending, so joining them gives back the very same text. */
function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function splicesOf(base: string[], text: string): Splice[] | undefined {
  const parts = diffArrays(base, linesOf(text), { maxEditLength: MOST_CHANGED_LINES, timeout: 200 });
  if (!parts) return undefined;
  const splices: Splice[] = [];
  let position = 0;
  for (const { added, removed, value } of parts) {
    const start = position;
    if (!added) position += value.length;
    if (!added && !removed) continue;
    if (splices.at(-1)?.end !== start) splices.push({ start, end: start, lines: [] });
    const splice = splices[splices.length - 1];
    if (splice) Object.assign(splice, { end: position, lines: added ? value : splice.lines });
  }
  return splices;
}

/** Both sets of changes to a base, or why they cannot both be made. */
export function merge(base: string, ours: string, theirs: string): { text: string } | { conflict: string } {
  if (base === theirs || ours === theirs) return { text: ours };
  // With no final newline, adding a line would also count as changing the last one.
  if (base !== "" && ![base, ours, theirs].some((text) => text.endsWith("\n"))) {
    const merged = merge(`${base}\n`, `${ours}\n`, `${theirs}\n`);
    return "text" in merged ? { text: merged.text.slice(0, -1) } : merged;
  }
  const lines = linesOf(base);
  const [left, right] = [splicesOf(lines, ours), splicesOf(lines, theirs)];
  if (!left || !right) return { conflict: "too many lines have changed" };

  const distinct = new Map([...right, ...left].map((splice) => [JSON.stringify(splice), splice]));
  let text = "";
  let previous: Splice = { start: -1, end: -1, lines: [] };
  for (const splice of [...distinct.values()].sort((a, b) => a.start - b.start || a.end - b.end)) {
    // Where an insertion touches another change, nothing says which of the two comes first.
    // At the end of the file the order is clear: theirs is there already, and ours is added after it.
    const bothAppend = previous.start === lines.length;
    const isInsertion = !bothAppend && (splice.start === splice.end || previous.start === previous.end);
    const runsOn = previous.lines.at(-1)?.endsWith("\n") === false;
    if (splice.start < previous.end || runsOn || (splice.start === previous.end && isInsertion)) {
      return { conflict: `both change line ${splice.start + 1}` };
    }
    text += lines.slice(Math.max(0, previous.end), splice.start).join("") + splice.lines.join("");
    previous = splice;
  }
  return { text: text + lines.slice(Math.max(0, previous.end)).join("") };
}
