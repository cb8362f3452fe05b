import type { Session } from "./connection";
import type { Step } from "./plan";
import { columnsWrittenBy } from "./plan";
import { parentsFirst } from "./restore-order";
import type { Table } from "./table";

const LOST = "They are not in the diff, and an undo does not bring them back.";

/** What these steps do that an undo could not take back, in sentences for the card. */
export async function whyIrreversible(
  session: Session,
  steps: [Table, Step][],
  unfollowed: Set<string>,
): Promise<string[]> {
  const [reached, hiding] = [new Set(unfollowed), new Set<string>()];
  for (const [table, step] of steps) {
    const referable =
      step.operation === "update" ? columnsWrittenBy(step).filter((name) => table.column(name).mayBeReferenced) : [];
    for (const key of referable.length > 0 ? await table.foreignKeys() : []) {
      if (key.followsUpdates && key.references.some((name) => referable.includes(name))) reached.add(key.table);
    }
    if (step.operation === "delete" && (await session.dialect.mayHideForeignKeys(session.db, table.name)))
      hiding.add(table.name);
  }
  if (reached.size > 0)
    return [`Foreign keys will also delete or change rows in ${[...reached].join(", ")} that refer to these. ${LOST}`];
  if (hiding.size > 0) {
    return [
      `The database user cannot see every foreign key to ${[...hiding].join(", ")}, so rows that refer to these may go too. ${LOST}`,
    ];
  }
  const deletes = steps.flatMap(([, step]) => (step.operation === "delete" ? step : []));
  return (await parentsFirst(session, deletes))
    ? []
    : ["Some of these rows refer to each other, so an undo could not put them back."];
}

export async function describeTriggers(steps: [Table, Step][]): Promise<string[]> {
  const names = new Set<string>();
  for (const [table, { operation }] of steps) {
    for (const name of await table.triggers(operation)) names.add(`${name} on ${table.name}`);
  }
  return names.size > 0 ? [`Triggers will run, and what they do is not in the diff: ${[...names].join(", ")}.`] : [];
}
