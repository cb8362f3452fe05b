const RANKS: [RegExp, number][] = [
  [/^(urgent|critical|blocker|highest|p?0)$/, 3],
  [/^(high|p?1)$/, 2],
  [/^(low|lowest|minor|p?[3-9])$/, 0],
];

/** Higher goes first. A number counts as P0 to P3 do, and any other word, or none, is normal. */
export function priorityRank(priority = ""): number {
  return RANKS.find(([words]) => words.test(priority.trim().toLowerCase()))?.[1] ?? 1;
}
