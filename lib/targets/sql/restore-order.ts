import { appendTo } from "../../core/lists";
import type { Session } from "./connection";
import type { PlannedRow, Step } from "./plan";
import { targetOf } from "./plan";
import { Table } from "./table";

/**
 * The same rows, in steps that put each after those that it refers to, by any foreign key. Null if some refer to each
 * other, so that no order of inserts would restore them.
 */
export async function parentsFirst(session: Session, steps: Step[]): Promise<Step[] | null> {
  const rowsIn = new Map<string, { table: Table; rows: PlannedRow[] }>();
  for (const step of steps) {
    const table = await Table.open(session, step.table);
    const identity = await table.identity();
    rowsIn.set(identity, { table, rows: [...(rowsIn.get(identity)?.rows ?? []), ...step.rows] });
  }

  const children = new Map<PlannedRow, PlannedRow[]>();
  const waitsFor = new Map<PlannedRow, number>();
  const valuesIn = (row: PlannedRow, names: string[]) => names.map((name) => targetOf(row)[name] ?? null);
  for (const { table, rows } of rowsIn.values()) {
    for (const key of await table.foreignKeys()) {
      const referring = rowsIn.get(await session.dialect.identityOf(session.db, key.table))?.rows ?? [];
      const parents = new Map(
        referring.length > 0 ? rows.map((row) => [JSON.stringify(valuesIn(row, key.references)), row]) : [],
      );
      for (const child of referring) {
        const values = valuesIn(child, key.columns);
        const parent = values.includes(null) ? undefined : parents.get(JSON.stringify(values));
        if (!parent || parent === child) continue;
        appendTo(children, parent, child);
        waitsFor.set(child, (waitsFor.get(child) ?? 0) + 1);
      }
    }
  }

  const stepOf = new Map(steps.flatMap((step) => step.rows.map((row) => [row, step] as const)));
  const ordered: Step[] = [];
  let ready = [...stepOf.keys()].filter((row) => !waitsFor.has(row));
  while (ready.length > 0) {
    for (const step of steps) {
      const rows = ready.filter((row) => stepOf.get(row) === step);
      if (rows.length > 0) ordered.push({ ...step, rows });
    }
    ready = ready
      .flatMap((row) => children.get(row) ?? [])
      .filter((child) => {
        const left = (waitsFor.get(child) ?? 0) - 1;
        if (left > 0) waitsFor.set(child, left);
        return left === 0 && waitsFor.delete(child);
      });
  }
  return waitsFor.size === 0 ? ordered : null;
}
