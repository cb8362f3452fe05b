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

const PAST: Record<RowKind | "none", string> = {
  update: "updated",
  insert: "inserted",
  delete: "deleted",
  none: "already so",
};

export function changesNothing({ before, after, set_by_database, set_later, amounts }: RowChange): boolean {
  return !set_by_database && !set_later && !amounts && sameJson(before, after);
}

export function describeRows(rows: RowChange[]): string {
  const kinds = rows.map((row) => (changesNothing(row) ? "none" : kindOf(row)));
  return Object.entries(PAST)
    .map(([kind, past]) => [kinds.filter((one) => one === kind).length, past] as const)
    .flatMap(([count, past]) => (count > 0 ? `${plural(count, "row")} ${past}` : []))
    .join(", ");
}

/** Tells a row from every other in its proposal, in each revision, and reads well enough to show. */
export function nameOfRow({ table, key }: Pick<RowChange, "table" | "key">): string {
  return `${table} ${describeKey(key)}`;
}

/** The name by which a row is ticked or unticked, together with all that go with it. */
export function choiceOf(row: RowChange): string {
  return row.group ?? nameOfRow(row);
}

/** Where these rows stand among a revision's changes. One that the revision does not have is passed over. */
export function positionsOf(names: Iterable<string>, changes: readonly Change[]): number[] {
  const wanted = new Set(names);
  if (wanted.size === 0) return [];
  return changes.flatMap((change, position) => (change.kind === "row" && wanted.has(choiceOf(change)) ? position : []));
}

/** What to leave out so that the rest of a stale proposal can be approved. None if no such rest is known. */
export function movedChoices(changes: readonly Change[], drift: readonly Pick<RowChange, "table" | "key">[]): string[] {
  if (drift.length === 0) return [];
  const choices = new Map(
    changes.flatMap((change) => (change.kind === "row" ? [[nameOfRow(change), choiceOf(change)] as const] : [])),
  );
  const moved = drift.flatMap((row) => choices.get(nameOfRow(row)) ?? []);
  return moved.length === drift.length && new Set(moved).size < new Set(choices.values()).size ? moved : [];
}
