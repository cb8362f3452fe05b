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
  function byName(changes: readonly Change[]) {
    const named = new Map<string, Change>();
    // Rows that are yet to get their keys have one name.
    for (const [index, change] of changes.entries()) {
      const name = nameOfChange(change);
      named.set(named.has(name) ? `${name} (row ${index + 1})` : name, change);
    }
    return named;
  }
  const [old, now] = [byName(before), byName(after)];
  const some = (names: string[]) => ({ count: names.length, names: names.slice(0, NAMED) });
  const comparison = {
    added: some([...now.keys()].filter((name) => !old.has(name))),
    removed: some([...old.keys()].filter((name) => !now.has(name))),
    altered: some([...now.keys()].filter((name) => old.has(name) && !sameJson(old.get(name), now.get(name)))),
  };
  return Object.values(comparison).some(({ count }) => count > 0) ? comparison : null;
}
