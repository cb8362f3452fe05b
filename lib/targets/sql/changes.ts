import type { RowChange } from "../../core/envelope/changes";
import type { PlannedRow, Step } from "./plan";
import { targetOf } from "./plan";
import type { Table } from "./table";

/** A planned row as the card, the API and the rules see it. */
export function changeOf(table: Table, step: Step, row: PlannedRow): RowChange {
  const isDelete = step.operation === "delete";
  const keys = table.keys.map(({ name }) => name);
  const later = Object.keys(step.late);
  const isUnplanned = (name: string) =>
    row.set[name] === undefined &&
    !later.includes(name) &&
    (step.operation === "insert" ||
      step.now.includes(name) ||
      Object.hasOwn(step.from, name) ||
      table.column(name).volatile);
  const mayBeRestamped = (name: string) =>
    step.operation === "insert" && step.loose.includes(name) && !keys.includes(name);
  const byDatabase = isDelete
    ? []
    : [...new Set([...keys, ...step.revealed])].filter((name) => isUnplanned(name) || mayBeRestamped(name));
  const known = step.revealed.filter((name) => !byDatabase.includes(name) && !later.includes(name));
  const amounts = Object.entries(step.amounts).map(([name, { by }]) => [name, by.startsWith("-") ? by : `+${by}`]);
  return {
    kind: "row",
    table: table.name,
    key: table.show(
      targetOf(row),
      keys.filter((name) => targetOf(row)[name] !== undefined),
    ),
    before: row.before && table.show(row.before, step.revealed),
    after: isDelete ? null : table.show({ ...row.before, ...row.set, ...row.sums }, known),
    ...(byDatabase.length > 0 && { set_by_database: byDatabase }),
    ...(later.length > 0 && { set_later: later }),
    ...(amounts.length > 0 && { amounts: Object.fromEntries(amounts) }),
    ...(step.isCascade && { by_cascade: true }),
    ...(row.group !== undefined && { group: row.group }),
  };
}
