import { sql } from "kysely";
import { fieldOf, type Json, type JsonObject } from "../../core/json/value";
import { whyStale } from "../../core/lifecycle/execute";
import type { Finding } from "../../core/lifecycle/finding";
import type { Ending } from "../../core/lifecycle/finish";
import { RECORD_UNCHANGED } from "../../core/lifecycle/rechecks";
import type { Policy } from "../../core/policy/rule";
import { Refusal, refuseField } from "../../core/refusal";
import type { Drift } from "../../core/targets/staging";
import type { Run } from "../target";
import type { Session } from "./connection";
import type { Cells } from "./dialect";
import { describeDrift, driftOf, MOVED, type Plan, unknowable } from "./plan";
import { answerRechecks } from "./queries";
import { completeReceipt, openReceipt } from "./receipts";
import type { SqlCapability } from "./settings";
import { Table } from "./table";
import { writeRows } from "./write-rows";

/** Thrown to roll the transaction back, with the reason. */
class Abandoned extends Refusal {
  constructor(readonly ending: Extract<Ending, { reason: string }>) {
    super("conflict", ending.reason);
  }
}

export function unchangedFinding(drift: Drift[]): Finding {
  return { condition: RECORD_UNCHANGED, source: null, passed: drift.length === 0, detail: describeDrift(drift) };
}

export async function castLateArguments(table: Table, plan: Plan, given: JsonObject): Promise<Cells> {
  const cells: Cells = {};
  for (const [name, argument] of Object.entries(plan.late)) {
    const value = fieldOf(given, argument) ?? null;
    if (value !== null) cells[name] = await table.cast(value, name, `args.${argument}`);
  }
  const isEmpty = plan.now.length === 0 && Object.keys({ ...plan.rows[0]?.set, ...cells }).length === 0;
  if (isEmpty && plan.operation !== "delete") throw refuseField("args", "Without any of these, no column is set.");
  return cells;
}

/** The one transaction: receipt, locks, re-checks, write, read back. `findings` is filled as it goes. */
export async function commit(
  session: Session,
  staged: Plan,
  run: Run,
  { policy, returns }: { policy: Policy; returns: SqlCapability["returns"] },
  findings: Finding[],
): Promise<Ending> {
  if (session.address !== staged.address) throw new Abandoned({ outcome: "stale", reason: MOVED, drift: [] });
  await openReceipt(session, staged.receiptTable, run);
  const table = await Table.open(session, staged.table);
  const drift = await driftOf(table, staged, { lock: true });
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

  const late = await castLateArguments(table, staged, run.lateArguments);
  const plan = { ...staged, rows: staged.rows.map(({ before, set }) => ({ before, set: { ...set, ...late } })) };
  const images = await readBack(table, plan, await writeRows(table, plan));

  // An undo deletes an inserted row whole, so it must know every value that the row was left with.
  const defaulted =
    plan.operation === "insert"
      ? table.columns.map(({ name }) => name).filter((name) => staged.rows[0]?.set[name] === undefined)
      : [];
  const chosen = [...defaulted, ...plan.now, ...Object.keys(late)];
  const written =
    chosen.length === 0
      ? []
      : images.map((image) => Object.fromEntries(chosen.map((name) => [name, image[name] ?? null])));

  const result = resultOf(table, images, plan.isUndo ? undefined : returns);
  await completeReceipt(session, plan.receiptTable, run.id, result, written);
  // Waiting for locks takes time, and the approval must still hold when the commit is sent.
  if (run.hasExpired()) throw new Abandoned({ outcome: "rolled_back", reason: "It expired before it could commit." });
  return { outcome: "succeeded", result, written, receipt: { table: plan.receiptTable, id: run.id } };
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

/** The rows as the commit leaves them. If a trigger has made them other than what was shown, it must not stand. */
async function readBack(table: Table, plan: Plan, keys: Cells[]): Promise<Cells[]> {
  const found = await table.find(keys, { lock: false });
  const differs = (what: string) =>
    new Abandoned({ outcome: "failed", reason: `Rolled back, because ${what}. A trigger may be the cause.` });
  return plan.rows.map((row, index) => {
    const image = found.get(table.keyOf(keys[index] ?? {}));
    if (plan.operation === "delete") {
      if (image) throw differs("a row was still there after its deletion");
      return row.before ?? {};
    }
    if (!image) throw differs("a row was not there after it was written");
    const expected = { ...row.before, ...row.set };
    const { database, later } = unknowable(table, plan, row);
    const promised = [
      ...Object.keys(row.set),
      ...plan.revealed.filter((name) => !database.includes(name) && !later.includes(name)),
    ];
    const wrong = promised.find((name) => image[name] !== expected[name]);
    if (wrong) throw differs(`column ${wrong} read back differently from what was approved`);
    return image;
  });
}

function resultOf(table: Table, images: Cells[], returns: SqlCapability["returns"]): Json {
  if (!returns) {
    return {
      rows: images.length,
      keys: images.map((image) =>
        table.show(
          image,
          table.keys.map(({ name }) => name),
        ),
      ),
    };
  }
  const valuesOf = (name: string) => images.map((image) => table.show(image, [name])[name] ?? null);
  return Object.fromEntries(
    Object.entries(returns).map(([field, { value, rows, each, column }]) => [
      field,
      rows ? images.length : each ? valuesOf(each) : column ? (valuesOf(column)[0] ?? null) : (value ?? null),
    ]),
  );
}
