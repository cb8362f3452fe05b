import { spellOutHidden } from "@/lib/core/view/hidden-characters";
import { matchLines } from "./match-lines";

const CONTEXT = 3;
const LINES_PER_HUNK = 150;
const CHARACTERS_PER_HUNK = 40_000;
/** The viewer marks no words in a longer line. */
const LONGEST_LINE = 500;

export interface Hunk {
  /** How many lines of each side come before it. */
  beforeOffset: number;
  afterOffset: number;
  /** Lines with their endings. */
  before: string[];
  after: string[];
  /** Unchanged lines folded above it. */
  skipped: number;
  /** It is a single line that is too long for the viewer. */
  isLong: boolean;
}

export function splitLines(text: string): string[] {
  return text === "" ? [] : text.split(/(?<=\n)/);
}

interface Step {
  before?: string | undefined;
  after?: string | undefined;
}

/** Pairs each removed line with the one that took its place. */
function stepsBetween(before: string[], after: string[]) {
  const { matches, isSmallest } = matchLines(before, after);
  const steps: Step[] = [];
  let [old, now] = [0, 0];
  for (const [oldEnd, nowEnd] of [...matches, [before.length, after.length] as const]) {
    while (old < oldEnd || now < nowEnd) {
      steps.push({ before: old < oldEnd ? before[old++] : undefined, after: now < nowEnd ? after[now++] : undefined });
    }
    if (old < before.length) steps.push({ before: before[old++], after: after[now++] });
  }
  return { steps, isSmallest };
}

/** Spelling out what is hidden makes a line longer. */
function isTooLong(line = ""): boolean {
  return line.length > LONGEST_LINE || asDrawn(line).length > LONGEST_LINE;
}

/** The viewer takes plain text, so what it would hide is spelt out first. */
export function asDrawn(line: string): string {
  return line.endsWith("\n") ? spellOutHidden(line) : `${spellOutHidden(line)}⟦no newline⟧\n`;
}

/** Cuts a change into pieces small enough for the diff viewer, which slows down past a thousand lines. */
export function hunksOf(before: string, after: string, { whole = false } = {}) {
  const { steps, isSmallest } = stepsBetween(splitLines(before), splitLines(after));
  const isChange = steps.map((step) => step.before !== step.after);
  const hunks: Hunk[] = [];
  const totals = { added: 0, removed: 0 };
  let [beforeOffset, afterOffset, skipped, lines, characters] = [0, 0, 0, 0, 0];

  for (const [index, step] of steps.entries()) {
    if (whole || isChange.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).includes(true)) {
      let hunk = hunks.at(-1);
      const isLong = isTooLong(step.before) || isTooLong(step.after);
      if (
        !hunk ||
        isLong ||
        hunk.isLong ||
        skipped > 0 ||
        lines >= LINES_PER_HUNK ||
        characters >= CHARACTERS_PER_HUNK
      ) {
        hunk = { beforeOffset, afterOffset, before: [], after: [], skipped, isLong };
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
  return { hunks, skippedAtEnd: skipped, isSmallest, ...totals };
}
