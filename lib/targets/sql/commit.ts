import { sql } from "kysely";
import type { JsonObject } from "../../core/json/value";
import { fieldOf } from "../../core/json/value";
import { whyStale } from "../../core/lifecycle/execute";
import type { Finding } from "../../core/lifecycle/finding";
import type { Ending } from "../../core/lifecycle/finish";
import type { Policy } from "../../core/policy/rule";
import { Refusal, refuseField } from "../../core/refusal";
import type { Run } from "../target";
import { sumsFor } from "./amounts";
import type { Session } from "./connection";
import type { Cells } from "./dialect";
import { guard, unchangedFinding } from "./guard";
import type { Plan, Step } from "./plan";
import { MOVED, pick, targetOf } from "./plan";
import { answerRechecks } from "./queries";
import { completeReceipt, openReceipt } from "./receipts";
import { resultOf } from "./result";
import type { SqlCapability } from "./settings";
import { Table } from "./table";
import { writeRows } from "./write-rows";

/** Thrown to roll the transaction back, with the reason. */
class Abandoned extends Refusal {
  constructor(readonly ending: Extract<Ending, { reason: string }>) {
    super("conflict", ending.reason);
  }
}

interface Settings {
  policy: Policy;
  returns: SqlCapability["returns"];
  ignore: readonly string[];
}

/** A step with every value filled in, once it has been written. */
interface Written {
  table: Table;
  step: Step;
  keys: Cells[];
}

export async function castLateArguments(session: Session, step: Step, given: JsonObject): Promise<Cells> {
  const table = await Table.open(session, step.table);
  const cells: Cells = {};
  for (const [name, argument] of Object.entries(step.late)) {
    const value = fieldOf(given, argument) ?? null;
    if (value !== null) cells[name] = await table.cast(value, name, `args.${argument}`);
  }
  const columns = [...step.now, ...Object.keys({ ...step.rows[0]?.set, ...step.from, ...step.amounts, ...cells })];
  if (columns.length === 0 && step.operation !== "delete")
    throw refuseField("args", "Without any of these, no column is set.");
  return cells;
}

/** The one transaction: receipt, locks, re-checks, write, read back. `findings` is filled as it goes. */
export async function commit(
  session: Session,
  plan: Plan,
  run: Run,
  { policy, returns, ignore }: Settings,
  findings: Finding[],
): Promise<Ending> {
  if (session.address !== plan.address) throw new Abandoned({ outcome: "stale", reason: MOVED, drift: [] });
  await openReceipt(session, plan.receiptTable, run);

  const { drift, current } = await guard(session, plan, { lock: true, ignore });
  findings.push(unchangedFinding(drift));
  if (drift.length === 0 && run.rechecks.length > 0) findings.push(...(await recheckInside(session, run, policy)));
  const failed = findings.find(({ passed }) => passed === false);
  if (failed) throw new Abandoned({ outcome: "stale", reason: whyStale(failed), drift });
  const open = findings.find(({ passed }) => passed === null);
  if (open) {
    throw new Abandoned({
      outcome: "rolled_back",
      reason: `The re-check ${open.condition} could not be run. ${open.detail}`,
    });
  }

  const done: Written[] = [];
  for (const staged of plan.steps) {
    const table = await Table.open(session, staged.table);
    const shared = {
      ...(await castLateArguments(session, staged, run.lateArguments)),
      ...(await takenFrom(table, staged, done)),
    };
    // An earlier step's trigger may have added to the same column.
    const isAdding = done.length > 0 && Object.keys(staged.amounts).length > 0;
    const again = await table.find(isAdding ? staged.rows.map(targetOf) : [], { lock: false });
    const locked = staged.rows.map((row) => again.get(row.key) ?? current.get(row) ?? null);
    const sums = await sumsFor(
      table,
      staged.amounts,
      locked.filter((row) => row !== null),
      "invalid",
    );
    const rows = staged.rows.map((row, index) => ({
      ...row,
      before: locked[index] ?? null,
      set: { ...row.set, ...shared, ...sums[index] },
    }));
    const step = { ...staged, rows };
    done.push({ table, step, keys: step.isCascade ? rows.map(targetOf) : await writeRows(table, step) });
  }

  // Only now, since a later step's triggers and cascades may reach an earlier step's rows.
  const images: Cells[][] = [];
  for (const one of done) images.push(await readBack(one));
  const unplanned = plan.steps.flatMap((staged, index) => unplannedIn(staged, done[index], images[index] ?? []));
  const written = unplanned.some((cells) => Object.keys(cells).length > 0) ? unplanned : [];
  const result = done[0] ? resultOf(done[0].table, images[0] ?? [], plan.isUndo ? undefined : returns) : null;
  await completeReceipt(session, plan.receiptTable, run.id, result, written);

  // Waiting for locks takes time, and the approval must still hold when the commit is sent.
  if (run.hasExpired()) throw new Abandoned({ outcome: "rolled_back", reason: "It expired before it could commit." });
  return { outcome: "succeeded", result, written, receipt: { table: plan.receiptTable, id: run.id } };
}

async function takenFrom(table: Table, { from }: Step, done: Written[]): Promise<Cells> {
  const cells: Cells = {};
  for (const [name, { step, column }] of Object.entries(from)) {
    const source = done.find((one) => one.step.name === step);
    if (!source) throw new Error("A step takes a value from one that has not run");
    const [image = {}] = await readBack(source);
    cells[name] = await table.cast(source.table.show(image, [column])[column] ?? null, name, name);
  }
  return cells;
}

/** For each row, the values that the plan does not hold and an undo needs. */
function unplannedIn(staged: Step, done: Written | undefined, images: Cells[]): Cells[] {
  return images.map((image, index) => {
    const [planned, sent] = [staged.rows[index], done?.step.rows[index]?.set ?? {}];
    // An ignored column may have changed before its row was deleted.
    const known = staged.operation === "delete" ? planned?.before : planned?.set;
    const names =
      staged.operation === "update"
        ? [...staged.now, ...Object.keys(sent).filter((name) => !Object.hasOwn(staged.amounts, name))]
        : Object.keys(image);
    return pick(
      image,
      names.filter((name) => image[name] !== known?.[name]),
    );
  });
}

/** Behind a savepoint, so that a re-check can only read. */
async function recheckInside(session: Session, run: Run, policy: Policy): Promise<Finding[]> {
  await sql`SAVEPOINT rechecks`.execute(session.db);
  const findings = await answerRechecks(session, run.rechecks, run, policy).catch((error) => {
    if (session.dialect.faultOf(error) !== "refused") throw error;
    throw new Abandoned({
      outcome: "rolled_back",
      reason: "A re-check could not be run: the target refused its query.",
    });
  });
  await sql`ROLLBACK TO SAVEPOINT rechecks`.execute(session.db);
  return findings;
}

/** The rows as the commit leaves them. If a value is not the one that was approved, the commit must not stand. */
async function readBack({ table, step, keys }: Written): Promise<Cells[]> {
  const found = await table.find(keys, { lock: false });
  const differs = (what: string) =>
    new Abandoned({ outcome: "failed", reason: `Rolled back, because ${what}. A trigger may be the cause.` });

  return step.rows.map((row, index) => {
    const image = found.get(table.keyOf(keys[index] ?? {}));
    if (step.operation === "delete") {
      if (image) throw differs("a row was still there after its deletion");
      return row.before ?? {};
    }
    if (!image) throw differs("a row was not there after it was written");
    const wrong = Object.keys(row.set).find((name) => image[name] !== row.set[name] && !step.loose.includes(name));
    if (wrong) throw differs(`column ${wrong} read back differently from what was approved`);
    return image;
  });
}
