import { diffArrays } from "diff";

/** Past this many changed lines, finding the smallest diff would freeze the page. */
const MAX_EDITS = 2_000;

type Match = [before: number, after: number];

/**
 * Which lines of two texts are the same line, in order. Where `isSmallest` is false there are more, which would have
 * taken too long to find.
 */
export function matchLines(before: string[], after: string[]): { matches: Match[]; isSmallest: boolean } {
  // Neither a line that one side lacks nor a shared start or end needs searching for, and most large changes are those.
  const alsoIn = (lines: string[], other: Set<string>) =>
    lines.flatMap((line, at) => (other.has(line) ? { line, at } : []));
  const [old, now] = [alsoIn(before, new Set(after)), alsoIn(after, new Set(before))];
  const shortest = Math.min(old.length, now.length);
  let [start, end] = [0, 0];
  while (start < shortest && old[start]?.line === now[start]?.line) start += 1;
  while (start + end < shortest && old.at(-end - 1)?.line === now.at(-end - 1)?.line) end += 1;

  const middleOf = (lines: typeof old) => lines.slice(start, lines.length - end).map(({ line }) => line);
  const parts = start + end < shortest ? diffArrays(middleOf(old), middleOf(now), { maxEditLength: MAX_EDITS }) : [];

  const matches: Match[] = [];
  function match(oldAt: number, nowAt: number, count: number) {
    for (let step = 0; step < count; step++) matches.push([old[oldAt + step]?.at ?? 0, now[nowAt + step]?.at ?? 0]);
  }
  match(0, 0, start);
  let [oldAt, nowAt] = [start, start];
  for (const { added, removed, count } of parts ?? []) {
    if (!added && !removed) match(oldAt, nowAt, count);
    if (!added) oldAt += count;
    if (!removed) nowAt += count;
  }
  match(old.length - end, now.length - end, end);
  return { matches, isSmallest: parts !== undefined };
}
