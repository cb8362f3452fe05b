import type { Change } from "../envelope/changes";
import { sameJson } from "../json/stringify";
import { nameOfRow } from "./rows";

const NAMED = 20;

interface SomeChanges {
  count: number;
  /** The first few. */
  names: string[];
}

/** How what the server read for one revision differs from what it read for another. */
export type ChangeComparison = Record<"added" | "removed" | "altered", SomeChanges>;

function nameOfChange(change: Change): string {
  if (change.kind === "row") return nameOfRow(change);
  return change.kind === "file" ? change.path : change.label;
}

/** Null when they are the same. */
export function compareChanges(before: readonly Change[], after: readonly Change[]): ChangeComparison | null {
  const byName = (changes: readonly Change[]) => new Map(changes.map((change) => [nameOfChange(change), change]));
  const [old, now] = [byName(before), byName(after)];
  const some = (names: string[]) => ({ count: names.length, names: names.slice(0, NAMED) });
  const comparison = {
    added: some([...now.keys()].filter((name) => !old.has(name))),
    removed: some([...old.keys()].filter((name) => !now.has(name))),
    altered: some([...now.keys()].filter((name) => old.has(name) && !sameJson(old.get(name), now.get(name)))),
  };
  return Object.values(comparison).some(({ count }) => count > 0) ? comparison : null;
}
