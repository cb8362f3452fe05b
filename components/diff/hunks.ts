import { diffArrays } from "diff";

const CONTEXT = 3;
const LINES_PER_HUNK = 150;
const CHARACTERS_PER_HUNK = 40_000;
/** Past this many changed lines, finding the smallest diff would freeze the page. */
const MAX_EDITS = 2_000;

export interface Hunk {
  /** How many lines of each side come before it. */
  beforeOffset: number;
  afterOffset: number;
  /** Lines with their endings. */
  before: string[];
  after: string[];
  /** Unchanged lines folded above it. */
  skipped: number;
}

export function splitLines(text: string): string[] {
  return text === "" ? [] : text.split(/(?<=\n)/);
}

interface Step {
  before?: string | undefined;
  after?: string | undefined;
}

/** Pairs each removed line with the one that took its place. */
function stepsBetween(before: string[], after: string[]): Step[] {
  const pair = (old: string[], now: string[]) =>
    Array.from({ length: Math.max(old.length, now.length) }, (_none, index) => ({
      before: old[index],
      after: now[index],
    }));
  const parts = diffArrays(before, after, { maxEditLength: MAX_EDITS });
  if (!parts) return pair(before, after);
  return parts.flatMap((part, index) => {
    const [last, next] = [parts[index - 1], parts[index + 1]];
    if (part.removed) return pair(part.value, next?.added ? next.value : []);
    if (part.added) return last?.removed ? [] : pair([], part.value);
    return pair(part.value, part.value);
  });
}

/** Cuts a change into pieces small enough for the diff viewer, which slows down past a thousand lines. */
export function hunksOf(before: string, after: string, { whole = false } = {}) {
  const steps = stepsBetween(splitLines(before), splitLines(after));
  const isChange = steps.map((step) => step.before !== step.after);
  const hunks: Hunk[] = [];
  const totals = { added: 0, removed: 0 };
  let [beforeOffset, afterOffset, skipped, lines, characters] = [0, 0, 0, 0, 0];

  for (const [index, step] of steps.entries()) {
    if (whole || isChange.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).includes(true)) {
      let hunk = hunks.at(-1);
      if (!hunk || skipped > 0 || lines >= LINES_PER_HUNK || characters >= CHARACTERS_PER_HUNK) {
        hunk = { beforeOffset, afterOffset, before: [], after: [], skipped };
        hunks.push(hunk);
        [skipped, lines, characters] = [0, 0, 0];
      }
      if (step.before !== undefined) hunk.before.push(step.before);
      if (step.after !== undefined) hunk.after.push(step.after);
      lines += 1;
      characters += (step.before?.length ?? 0) + (step.after?.length ?? 0);
    } else {
      skipped += 1;
    }
    if (step.before !== undefined) beforeOffset += 1;
    if (step.after !== undefined) afterOffset += 1;
    if (isChange[index] && step.before !== undefined) totals.removed += 1;
    if (isChange[index] && step.after !== undefined) totals.added += 1;
  }
  return { hunks, skippedAtEnd: skipped, ...totals };
}
