import { Refusal } from "../../core/refusal";
import type { Staging } from "../../core/targets/staging";
import { plural } from "../../core/text";
import { negated, withSums } from "./amounts";
import { ignoredIn } from "./column-paths";
import type { Session } from "./connection";
import type { Cells } from "./dialect";
import type { LeftOutRow, Plan, PlannedRow, Step } from "./plan";
import { inScope, isKeptIn, MOVED, newStep, pick } from "./plan";
import { parentsFirst } from "./restore-order";
import { stagingOf } from "./staging";
import { Table } from "./table";

const INVERSE = { update: "update", insert: "delete", delete: "insert" } as const;

/** The types of column that a trigger keeps up, and so may set anew in a row that is restored. */
const KEPT_BY_TRIGGERS = /time|tsvector/i;

interface Options {
  title: string;
  leftOut: LeftOutRow[];
  ignore: readonly string[];
}

/** Stages the inverse of a committed plan. It is refused if that would overwrite what someone has written since. */
export async function invert(session: Session, done: Plan, written: Cells[], options: Options): Promise<Staging> {
  if (session.address !== done.address) throw new Refusal("stale", `It cannot be undone. ${MOVED}`);

  // Last step first. But what a delete cascaded to comes back with it.
  const runs: Step[][] = [];
  let [position, moved] = [0, 0];
  for (const step of done.steps) {
    const inverse = await invertStep(
      await Table.open(session, step.table),
      step,
      written.slice(position, position + step.rows.length),
      options,
    );
    position += step.rows.length;
    moved += inverse.moved;
    if (!step.isCascade) runs.unshift([]);
    if (inverse.step.rows.length > 0) runs[0]?.push(inverse.step);
  }
  if (moved > 0) {
    throw new Refusal(
      "stale",
      `It cannot be undone: ${plural(moved, "row has", "rows have")} changed since, and that work would be lost.`,
    );
  }
  const steps: Step[] = [];
  for (const run of runs) {
    const inserts = run.filter(({ operation }) => operation === "insert");
    steps.push(
      ...((await parentsFirst(session, inserts)) ?? inserts),
      ...run.filter((step) => !inserts.includes(step)),
    );
  }
  const plan = { isUndo: true, receiptTable: done.receiptTable, steps, leftOut: options.leftOut };
  return stagingOf(session, plan, { title: options.title, evidence: [] });
}

async function invertStep(table: Table, done: Step, written: Cells[], { leftOut, ignore }: Options) {
  const isKept = isKeptIn(done.table, leftOut);
  const applied = done.rows.flatMap(({ before, set, group }, index) => {
    const wrote = { ...set, ...written[index] };
    const image = { ...before, ...wrote };
    return isKept(table.keyOf(image)) ? { key: table.keyOf(image), before, wrote, image, group } : [];
  });
  const found = await table.find(
    applied.map(({ image }) => image),
    { lock: false },
  );

  const ignored = ignoredIn(table, ignore);
  const stamps = [...done.now, ...done.loose];
  // A column that it set to a value on the card is someone's work if it has changed since, ignored or not.
  const wasChosen = (name: string) => done.revealed.includes(name) && done.rows.some(({ set }) => name in set);
  const mayHaveMoved = ignored.filter(
    (name) => stamps.includes(name) || (done.operation === "insert" && !wasChosen(name)),
  );
  const storable = table.columns.flatMap(({ name, generated }) => (generated ? [] : name));

  const rows = applied.flatMap(({ key, before, wrote, image, group }): PlannedRow[] => {
    const current = found.get(key);
    const common = { key, ...(group !== undefined && { group }) };
    if (done.operation === "delete") {
      return current
        ? []
        : [
            {
              ...common,
              before: null,
              set: pick(
                image,
                storable.filter((name) => name in image),
              ),
            },
          ];
    }
    if (!current || !inScope(current, done.scope)) return [];
    const same = Object.keys(wrote).filter((name) => current[name] === wrote[name]);
    if (Object.keys(wrote).some((name) => !same.includes(name) && !mayHaveMoved.includes(name))) return [];
    if (!before) return [{ ...common, before: current, set: {} }];
    const hasWork = same.length > 0 || Object.keys(done.amounts).length > 0;
    return hasWork ? [{ ...common, before: current, set: pick(before, same) }] : [];
  });

  const amounts = Object.fromEntries(
    Object.entries(done.amounts).map(([name, amount]) => [name, { ...amount, by: negated(amount.by) }]),
  );
  const isRestamped = done.operation === "delete" && (await table.triggers("insert")).length > 0;
  const restamped = table.columns.flatMap(({ name, type }) =>
    isRestamped && (KEPT_BY_TRIGGERS.test(type) || ignored.includes(name)) ? name : [],
  );
  const step = newStep({
    operation: INVERSE[done.operation],
    table: done.table,
    revealed: done.revealed,
    scope: done.scope,
    tenantColumn: done.tenantColumn,
    amounts,
    loose: done.operation === "update" ? stamps : restamped,
    rows: await withSums(table, amounts, rows, "stale"),
  });
  return { step, moved: applied.length - rows.length };
}
