import type { Change, RowChange } from "../envelope/changes";
import { sameJson, stringifyJson } from "../json/stringify";
import { fieldOf, type JsonObject } from "../json/value";
import { plural } from "../text";

export type RowKind = "insert" | "update" | "delete";

export function kindOf({ before, after }: RowChange): RowKind {
  if (before === null) return "insert";
  return after === null ? "delete" : "update";
}

/** Sorts a table's columns into its key, those that some row changes, and those that none does. */
export function columnsOf(rows: RowChange[]) {
  const keys = new Set<string>();
  const changed = new Set<string>();
  const all = new Set<string>();
  for (const { key, before, after, set_by_database: byDatabase = [], set_later: later = [] } of rows) {
    for (const column of [...byDatabase, ...later]) changed.add(column);
    for (const column of Object.keys(key)) keys.add(column);
    for (const column of Object.keys({ ...before, ...after })) {
      const values = [fieldOf(before, column), fieldOf(after, column)];
      // A value that only repeats the row's key is on screen already.
      if (values.every((value) => value === undefined || sameJson(value, fieldOf(key, column)))) continue;
      all.add(column);
      if (!sameJson(values[0], values[1])) changed.add(column);
    }
  }
  for (const column of changed) all.add(column);
  return { keys: [...keys], all: [...all], changed: [...all].filter((column) => changed.has(column)) };
}

export function describeKey(key: JsonObject): string {
  return Object.entries(key)
    .map(([column, value]) => `${column} ${stringifyJson(value)}`)
    .join(", ");
}

const PAST: Record<RowKind, string> = { update: "updated", insert: "inserted", delete: "deleted" };

export function describeRows(rows: RowChange[]): string {
  const kinds = rows.map(kindOf);
  return Object.entries(PAST)
    .map(([kind, past]) => [kinds.filter((one) => one === kind).length, past] as const)
    .flatMap(([count, past]) => (count > 0 ? `${plural(count, "row")} ${past}` : []))
    .join(", ");
}

/** Tells a row from every other in its proposal, in each revision, and reads well enough to show. */
export function nameOfRow({ table, key }: RowChange): string {
  return `${table} ${describeKey(key)}`;
}

/** Where these rows stand among a revision's changes. One that the revision does not have is passed over. */
export function positionsOf(names: Iterable<string>, changes: readonly Change[]): number[] {
  const wanted = new Set(names);
  if (wanted.size === 0) return [];
  return changes.flatMap((change, position) =>
    change.kind === "row" && wanted.has(nameOfRow(change)) ? position : [],
  );
}
