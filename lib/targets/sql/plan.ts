import { storedJson } from "../../store/formats/upgrade";
import type { Cells } from "./dialect";

export interface PlannedRow {
  /** Its key's cells, as one text. */
  key: string;
  /** Every column but those in `digests`, as it was read; null for an insert. */
  before: Cells | null;
  /** Stands for long values that are only guarded, which would swell the store. */
  digests?: Record<string, string>;
  set: Cells;
  /** What the step's amounts would make of the values that were read. It is only shown. */
  sums?: Cells;
  /** Rows of one group depend on each other, and are left out together. */
  group?: string;
}

/** Decimals, as text. */
export interface Amount {
  by: string;
  min?: string | undefined;
  max?: string | undefined;
}

/** One operation on some rows of one table. */
export interface Step {
  operation: "update" | "insert" | "delete";
  table: string;
  rows: PlannedRow[];
  /** The columns beside the key that the proposal may reveal. */
  revealed: string[];
  /** The columns bound to the tenant and principal, with their values. A row outside them counts as missing. */
  scope: Cells;
  /** Columns set to the database's time. */
  now: string[];
  /** Columns set from late arguments, with the argument's name. */
  late: Record<string, string>;
  /** Columns set from the row that an earlier step inserts. */
  from: Record<string, { step: string; column: string }>;
  /** Columns that are added to, whatever they hold by then. */
  amounts: Record<string, Amount>;
  /** Columns that an undo writes, but that a trigger may set otherwise. */
  loose: string[];
  name?: string | undefined;
  /** Which column of `scope` holds the tenant. Tables that a delete cascades to may have it too. */
  tenantColumn?: string | undefined;
  /** A foreign key does this, after the delete that comes before it. It is guarded and read back, but not written. */
  isCascade?: true;
}

/** All that a commit does. A forward change and an undo are both just this. */
export interface Plan {
  /** Random, so that the digest of a plan gives away no hidden column. */
  salt: string;
  isUndo: boolean;
  /** Of the database that was read. Nothing is written to, or concluded from, any other. */
  address: string;
  receiptTable: string;
  /** False where the card only warned of cascades, so that a row which one reaches is no surprise. */
  showsCascades: boolean;
  steps: Step[];
  leftOut: LeftOutRow[];
}

export interface LeftOutRow {
  table: string;
  key: string;
  /** Of the row or its group, as the card showed it. */
  name: string;
}

export const { read: readPlan, write: sealPlan } = storedJson<Plan>("sql plan");

export const MOVED = "The target's secret now names another database than the one that was read.";

export const targetOf = ({ before, set }: PlannedRow): Cells => before ?? set;

export function newStep(fields: Pick<Step, "operation" | "table" | "rows" | "revealed"> & Partial<Step>): Step {
  return { scope: {}, now: [], late: {}, from: {}, amounts: {}, loose: [], ...fields };
}

export function inScope(row: Cells, scope: Cells): boolean {
  return Object.entries(scope).every(([name, cell]) => row[name] === cell);
}

export function pick(row: Cells, names: readonly string[]): Cells {
  return Object.fromEntries(names.map((name) => [name, row[name] ?? null]));
}

/** Tells the rows of a table that have not been left out. */
export function isKeptIn(table: string, leftOut: LeftOutRow[]): (key: string) => boolean {
  const keys = new Set(leftOut.flatMap((row) => (row.table === table ? row.key : [])));
  return (key) => !keys.has(key);
}

export function columnsWrittenBy({ rows, now, late, from, amounts }: Step): string[] {
  return [
    ...new Set([
      ...rows.flatMap(({ set }) => Object.keys(set)),
      ...now,
      ...Object.keys({ ...late, ...from, ...amounts }),
    ]),
  ];
}
