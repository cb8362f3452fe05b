import { sha256 } from "../../core/digest";
import type { Finding } from "../../core/lifecycle/finding";
import { RECORD_UNCHANGED } from "../../core/lifecycle/rechecks";
import { Refusal } from "../../core/refusal";
import type { Drift } from "../../core/targets/staging";
import { plural } from "../../core/text";
import { sumIn } from "./amounts";
import { Cascades } from "./cascades";
import { changeOf } from "./changes";
import { ignoredIn } from "./column-paths";
import type { Session } from "./connection";
import type { Cells } from "./dialect";
import type { Plan, PlannedRow, Step } from "./plan";
import { inScope, targetOf } from "./plan";
import { Table } from "./table";

interface Options {
  lock: boolean;
  ignore: readonly string[];
}

/** Compares the staged rows with what is there now. It looks at hidden columns too, but reports only their names. */
export async function guard(session: Session, plan: Plan, { lock, ignore }: Options) {
  const drift: Drift[] = [];
  const current = new Map<PlannedRow, Cells>();
  for (const step of plan.steps.filter(({ operation }) => operation !== "insert")) {
    const table = await Table.open(session, step.table);
    const ignored = ignoredIn(table, ignore);
    const found = await table.find(step.rows.map(targetOf), { lock });
    if (lock && found.size < step.rows.length) await requireLockable(table, step, found);
    for (const row of step.rows) {
      const now = found.get(row.key);
      const isThere = now !== undefined && inScope(now, step.scope);
      const columns = isThere ? changedColumns(table, step, row, now, ignored) : [];
      if (isThere && columns.length === 0) {
        current.set(row, now);
        continue;
      }
      const { key, before: base, after: proposed } = changeOf(table, step, row);
      drift.push({
        table: table.name,
        key,
        base,
        proposed,
        columns,
        current: isThere ? table.show(now, step.revealed) : null,
      });
    }
  }
  return { current, drift: drift.length === 0 && plan.showsCascades ? await newChildren(session, plan, lock) : drift };
}

/** Row-level security may let a row be read but not locked, which would pass for its having gone. */
async function requireLockable(table: Table, { rows }: Step, locked: Map<string, Cells>): Promise<void> {
  const missing = rows.filter(({ key }) => !locked.has(key)).map(targetOf);
  if ((await table.find(missing, { lock: false })).size === (await table.find(missing, { lock: true })).size) return;
  throw new Refusal(
    "forbidden",
    `Row-level security on ${table.name} lets the database user read these rows, but not change them.`,
  );
}

function changedColumns(table: Table, step: Step, row: PlannedRow, now: Cells, ignored: string[]): string[] {
  function hasChanged(name: string): boolean {
    if (Object.hasOwn(step.amounts, name)) return sumIn(table, now, name, step.amounts[name] ?? { by: "0" }) === null;
    // Nobody's work is overwritten unseen, even in an ignored column.
    const isOverwritten =
      (Object.hasOwn(row.set, name) && !step.loose.includes(name)) ||
      Object.hasOwn(step.late, name) ||
      Object.hasOwn(step.from, name);
    if (!isOverwritten && ignored.includes(name)) return false;
    if (row.digests && Object.hasOwn(row.digests, name)) return sha256(now[name] ?? "") !== row.digests[name];
    return now[name] !== row.before?.[name];
  }
  return table.columns.map(({ name }) => name).filter(hasChanged);
}

/** Rows that a cascade would reach now, and did not when it was staged. Once their parents are locked, no more can come. */
async function newChildren(session: Session, { steps }: Plan, lock: boolean): Promise<Drift[]> {
  if (!steps.some(({ operation }) => operation === "delete")) return [];
  const idOf = ({ table, operation }: Step, { key, set }: PlannedRow) =>
    JSON.stringify([table, operation, key, Object.keys(set).sort()]);
  const staged = new Set(steps.flatMap((step) => (step.isCascade ? step.rows.map((row) => idOf(step, row)) : [])));
  const drift: Drift[] = [];
  for (const step of await new Cascades(session, lock).addTo(steps.filter(({ isCascade }) => !isCascade))) {
    const table = await Table.open(session, step.table);
    for (const row of step.isCascade ? step.rows.filter((one) => !staged.has(idOf(step, one))) : []) {
      const { key, before, after } = changeOf(table, step, row);
      drift.push({ table: table.name, key, base: null, current: before, proposed: after, columns: [] });
    }
  }
  return drift;
}

export function unchangedFinding(drift: Drift[]): Finding {
  const detail = `${plural(drift.length, "row has", "rows have")} changed since the proposal was staged.`;
  return {
    condition: RECORD_UNCHANGED,
    source: null,
    passed: drift.length === 0,
    detail: drift.length > 0 ? detail : null,
  };
}
