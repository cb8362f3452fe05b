import type { RowChange } from "@/lib/core/envelope/changes";
import { sameJson, stringifyJson } from "@/lib/core/json/stringify";
import { fieldOf, type JsonObject } from "@/lib/core/json/value";
import { plural } from "@/lib/core/text";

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
