import { randomUUID } from "node:crypto";
import type { RowChange } from "../../core/envelope/changes";
import type { Drift, Staging } from "../../core/targets/staging";
import { plural } from "../../core/text";
import { storedJson } from "../../store/formats/upgrade";
import type { Cells } from "./dialect";
import type { Table } from "./table";

export interface PlannedRow {
  /** Every column, as it was read; null for an insert. */
  before: Cells | null;
  set: Cells;
}

/** All that a commit does. A forward change and an undo are both just this. */
export interface Plan {
  /** Random, so that the digest of a plan gives away no hidden column. */
  salt: string;
  operation: "update" | "insert" | "delete";
  table: string;
  isUndo: boolean;
  /** Of the database that was read. Nothing is written to, or concluded from, any other. */
  address: string;
  receiptTable: string;
  /** The columns beside the key that the proposal may reveal. */
  revealed: string[];
  /** The columns bound to the tenant and principal, with their values. A row outside them counts as missing. */
  scope: Cells;
  /** Columns set to the database's time. */
  now: string[];
  /** Columns set from late arguments, with the argument's name. */
  late: Record<string, string>;
  rows: PlannedRow[];
  /** The keys of the rows, in step with them. */
  keys: string[];
  leftOut: LeftOutRow[];
}

export interface LeftOutRow {
  key: string;
  /** As the card showed it. */
  name: string;
}

export const { read: readPlan, write: sealPlan } = storedJson<Plan>("sql plan");

export const MOVED = "The target's secret now names another database than the one that was read.";

export const targetOf = ({ before, set }: PlannedRow): Cells => before ?? set;

export function hasKey(table: Table, row: Cells): boolean {
  return table.keys.every(({ name }) => row[name] !== undefined);
}

export function inScope(row: Cells, scope: Cells): boolean {
  return Object.entries(scope).every(([name, cell]) => row[name] === cell);
}

/** The revealed columns whose value after the commit is not known in advance. */
export function unknowable(table: Table, plan: Omit<Plan, "salt" | "keys">, { set }: PlannedRow) {
  const later = Object.keys(plan.late);
  const names = new Set([...table.keys.map(({ name }) => name), ...plan.revealed]);
  const isUnplanned = (name: string) =>
    set[name] === undefined &&
    !later.includes(name) &&
    (plan.operation === "insert" || plan.now.includes(name) || table.column(name).volatile);
  return plan.operation === "delete"
    ? { database: [], later: [] }
    : { database: [...names].filter(isUnplanned), later };
}

function changeOf(table: Table, plan: Omit<Plan, "salt" | "keys">, row: PlannedRow): RowChange {
  const { database, later } = unknowable(table, plan, row);
  const known = plan.revealed.filter((name) => !database.includes(name) && !later.includes(name));
  const keyNames = table.keys.map(({ name }) => name).filter((name) => targetOf(row)[name] !== undefined);
  return {
    kind: "row",
    table: table.name,
    key: table.show(targetOf(row), keyNames),
    before: row.before && table.show(row.before, plan.revealed),
    after: plan.operation === "delete" ? null : table.show({ ...row.before, ...row.set }, known),
    ...(database.length > 0 && { set_by_database: database }),
    ...(later.length > 0 && { set_later: later }),
  };
}

/** A title may list rows that are no longer in the proposal. */
export function partOf(title: string): string {
  return title.startsWith("Part of: ") ? title : `Part of: ${title}`;
}

export async function stagingOf(
  table: Table,
  plan: Omit<Plan, "salt" | "keys">,
  about: Pick<Staging, "title" | "evidence">,
): Promise<Staging> {
  const { db, dialect } = table.session;
  const cascades = plan.operation === "delete" ? await dialect.cascadesOf(db, table.name) : [];
  const summary = `Foreign keys will also delete or change rows in ${cascades.join(", ")} that refer to these. They are not in the diff, and an undo does not bring them back.`;
  return {
    title: plan.leftOut.length > 0 ? partOf(about.title) : about.title,
    changes: plan.rows.map((row) => changeOf(table, plan, row)),
    evidence: [...(cascades.length > 0 ? [{ name: "side_effects", summary, rows: [] }] : []), ...about.evidence],
    sealed: sealPlan({
      ...plan,
      salt: randomUUID(),
      keys: plan.rows.map((row) => table.keyOf(targetOf(row))),
    }),
    reversible: cascades.length === 0,
  };
}

/** Compares every column, also those that the proposal does not reveal, but reports only those that it does. */
export async function driftOf(table: Table, plan: Plan, { lock }: { lock: boolean }): Promise<Drift[]> {
  const rows = plan.rows.filter(({ before }) => before !== null);
  const found = await table.find(rows.map(targetOf), { lock });
  return rows.flatMap((row) => {
    const current = found.get(table.keyOf(targetOf(row)));
    if (current && table.columns.every(({ name }) => current[name] === row.before?.[name])) return [];
    const { key, before: base, after: proposed } = changeOf(table, plan, row);
    return {
      table: table.name,
      key,
      base,
      proposed,
      current: current && inScope(current, plan.scope) ? table.show(current, plan.revealed) : null,
    };
  });
}

export function describeDrift(drift: Drift[]): string | null {
  return drift.length === 0
    ? null
    : `${plural(drift.length, "row has", "rows have")} changed since the proposal was staged.`;
}
