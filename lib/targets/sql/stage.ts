import { titleOf } from "../../core/envelope/title";
import { Refusal, refuseField } from "../../core/refusal";
import { fillTemplate } from "../../core/targets/arguments";
import type { Staging } from "../../core/targets/staging";
import type { Subject } from "../target";
import { amountFor, negated, withSums } from "./amounts";
import type { Session } from "./connection";
import type { Cells } from "./dialect";
import type { LeftOutRow, Step } from "./plan";
import { isKeptIn, newStep } from "./plan";
import { readContext } from "./queries";
import { requireSettable, selectRows } from "./select-rows";
import type { SqlCapability, StepSettings } from "./settings";
import { stepsOf } from "./settings";
import { stagingOf } from "./staging";
import { misconfigured, Table } from "./table";
import { fieldFor, scopeOf, valueFrom } from "./value-sources";

/** The steps of a capability are one action, so their rows stand or fall together. */
const ONE_ACTION = "every row";

/** Refuses a capability that names what its tables do not have, or sets what cannot be set. */
export async function checkCapability(session: Session, capability: SqlCapability): Promise<void> {
  const steps = stepsOf(capability);
  const returned = Object.values(capability.returns ?? {}).flatMap(({ each, column }) => each ?? column ?? []);
  for (const step of steps) {
    const table = await Table.open(session, step.table);
    const taken = steps.flatMap(({ set }) =>
      Object.values(set).flatMap(({ from }) => (from && from.step === step.name ? from.column : [])),
    );
    const named = [
      ...Object.keys(step.where),
      ...ownColumns(step.show),
      ...taken,
      ...(step === steps[0] ? returned : []),
    ];
    for (const name of [...named, ...(step.tenant_column ? [step.tenant_column] : [])]) table.column(name);
    for (const name of Object.keys(step.set)) requireSettable(table, step, name);
  }
}

const ownColumns = (show: string[]) => show.filter((name) => !name.includes("."));

/** Sorts a step's `set` by when each value is known. */
async function valuesOf(table: Table, { set: sources }: StepSettings, subject: Subject, lateTypes: object) {
  const set: Cells = {};
  const later: Pick<Step, "now" | "late" | "from" | "amounts"> = { now: [], late: {}, from: {}, amounts: {} };
  for (const [name, { add, subtract, min, max, from, ...own }] of Object.entries(sources)) {
    const source = add ?? subtract ?? own;
    const [value, field] = [valueFrom(source, subject), fieldFor(source, name)];
    if (from) later.from[name] = from;
    else if (source.binding === "now") later.now.push(name);
    else if (source.arg && Object.hasOwn(lateTypes, source.arg)) later.late[name] = source.arg;
    else if (value === undefined) continue;
    else if (source === own) set[name] = await table.cast(value, name, field);
    else {
      const amount = await amountFor(table, name, value, field);
      later.amounts[name] = { by: subtract ? negated(amount) : amount, min, max };
    }
  }
  return { set, later };
}

async function stageStep(
  session: Session,
  settings: StepSettings,
  subject: Subject,
  lateTypes: object,
  leftOut: LeftOutRow[],
): Promise<Step> {
  const { operation, name } = settings;
  const table = await Table.open(session, settings.table);
  const scope = await scopeOf(table, settings, subject);
  const { set, later } = await valuesOf(table, settings, subject, lateTypes);
  const selected = await selectRows(table, settings, subject, scope);

  const isKept = isKeptIn(table.name, leftOut);
  const rows = selected.flatMap(({ before, set: own }) => {
    const all = { ...own, ...set, ...(!before && scope) };
    const key = table.keyOf(before ?? all);
    return isKept(key) ? { key, before, set: all } : [];
  });
  // Another tenant's row gets this very answer.
  if (rows.length === 0) throw new Refusal("not_found", "No row matches these arguments.");

  const written = [
    ...Object.keys({ ...selected[0]?.set, ...set }),
    ...later.now,
    ...Object.keys({ ...later.late, ...later.from, ...later.amounts }),
  ];
  if (operation !== "delete" && written.length === 0) throw refuseField("action", "These arguments set no column.");
  const revealed = [...new Set([...written, ...ownColumns(settings.show)])];
  return newStep({
    operation,
    name,
    table: table.name,
    revealed,
    scope,
    tenantColumn: settings.tenant_column,
    ...later,
    rows: await withSums(table, later.amounts, rows, "invalid"),
  });
}

/** Reads the rows that a capability would change, and works out what they would become. */
export async function stage(
  session: Session,
  capability: SqlCapability,
  asked: Subject,
  leftOut: LeftOutRow[],
): Promise<Staging> {
  const { summary, audit_table: receiptTable } = capability;
  const title =
    (summary && fillTemplate(summary, asked.envelope.action).trim()) ||
    asked.envelope.summary ||
    titleOf(asked.envelope);
  const subject = { ...asked, envelope: { ...asked.envelope, summary: title } };
  await checkCapability(session, capability);
  if ((await session.dialect.columnsOf(session.db, receiptTable)).length === 0) {
    throw misconfigured(
      `The target has no receipt table. An operator creates it with "countersign target prepare ${capability.target}".`,
    );
  }

  const steps: Step[] = [];
  for (const settings of stepsOf(capability))
    steps.push(await stageStep(session, settings, subject, capability.late_args, leftOut));
  if (steps.length > 1) for (const row of steps.flatMap(({ rows }) => rows)) row.group = ONE_ACTION;

  const evidence = await readContext(session, capability.context, subject);
  const show = stepsOf(capability).flatMap((step) => step.show);
  return stagingOf(session, { isUndo: false, receiptTable, steps, leftOut }, { title, evidence, show });
}
