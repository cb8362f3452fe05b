import { Refusal } from "../../core/refusal";
import type { Staging } from "../../core/targets/staging";
import { plural } from "../../core/text";
import type { Session } from "./connection";
import type { Cells } from "./dialect";
import type { LeftOutRow } from "./plan";
import { inScope, MOVED, type Plan, type PlannedRow, stagingOf } from "./plan";
import { Table } from "./table";

const INVERSE = { update: "update", insert: "delete", delete: "insert" } as const;

/** Stages the inverse of a committed plan. It is refused if that would overwrite what someone has written since. */
export async function invert(
  session: Session,
  done: Plan,
  written: Cells[],
  title: string,
  leftOut: LeftOutRow[],
): Promise<Staging> {
  if (session.address !== done.address) throw new Refusal("stale", `It cannot be undone. ${MOVED}`);
  const table = await Table.open(session, done.table);
  const omitted = new Set(leftOut.map(({ key }) => key));
  const applied = done.rows
    .map(({ before, set }, index) => ({ before, wrote: { ...set, ...written[index] } }))
    .map((row) => ({ ...row, image: { ...row.before, ...row.wrote } }))
    .filter(({ image }) => !omitted.has(table.keyOf(image)));
  const found = await table.find(
    applied.map(({ image }) => image),
    { lock: false },
  );

  const pick = (row: Cells, names: string[]) => Object.fromEntries(names.map((name) => [name, row[name] ?? null]));
  const rows = applied.flatMap(({ before, wrote, image }): PlannedRow[] => {
    const current = found.get(table.keyOf(image));
    if (done.operation === "delete") {
      return current
        ? []
        : [
            {
              before: null,
              set: pick(
                image,
                Object.keys(image).filter((name) => !table.column(name).generated),
              ),
            },
          ];
    }
    if (!current || !inScope(current, { ...done.scope, ...wrote })) return [];
    return [{ before: current, set: before ? pick(before, Object.keys(wrote)) : {} }];
  });
  if (rows.length < applied.length) {
    throw new Refusal(
      "stale",
      `It cannot be undone: ${plural(applied.length - rows.length, "row has", "rows have")} changed since, and that work would be lost.`,
    );
  }
  return stagingOf(
    table,
    { ...done, operation: INVERSE[done.operation], isUndo: true, now: [], late: {}, rows, leftOut },
    { title, evidence: [] },
  );
}
