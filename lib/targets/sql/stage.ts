import { sql } from "kysely";
import { titleOf } from "../../core/envelope/title";
import { fieldOf, type Json } from "../../core/json/value";
import { Refusal, refuseField } from "../../core/refusal";
import { fillTemplate } from "../../core/targets/arguments";
import type { Staging } from "../../core/targets/staging";
import { plural } from "../../core/text";
import type { Subject } from "../target";
import type { Session } from "./connection";
import type { Cells, Sql } from "./dialect";
import type { LeftOutRow } from "./plan";
import { inScope, type PlannedRow, stagingOf } from "./plan";
import { readContext } from "./queries";
import type { SqlCapability, ValueSource } from "./settings";
import { misconfigured, Table } from "./table";
import { shown, toCell } from "./values";

/** Another tenant's row gets this very answer. */
const noRows = () => new Refusal("not_found", "No row matches these arguments.");

/** Refuses a capability that names what the table does not have, or sets what cannot be set. */
export async function openFor(session: Session, capability: SqlCapability): Promise<Table> {
  const { where, set, show, tenant_column: tenant, returns = {}, operation } = capability;
  const table = await Table.open(session, capability.table);
  const returned = Object.values(returns).flatMap(({ each, column }) => each ?? column ?? []);
  for (const name of [...Object.keys(where), ...show, ...returned, ...(tenant ? [tenant] : [])]) table.column(name);
  for (const name of Object.keys(set)) {
    const { generated, keyPosition } = table.column(name);
    if (generated) throw misconfigured(`Column ${name} of ${table.name} is generated, so it cannot be set.`);
    if (keyPosition > 0 && operation === "update") {
      throw misconfigured(`Column ${name} is in the primary key of ${table.name}, so it cannot be updated.`);
    }
  }
  return table;
}

/** Undefined for an optional argument that was left out. */
function valueFrom({ arg, binding, value }: ValueSource, { envelope, tenant, principal }: Subject): Json | undefined {
  if (arg) return fieldOf(envelope.action, arg) ?? undefined;
  if (!binding) return value;
  if (binding === "title") return envelope.summary ?? null;
  if (binding === "reason") return envelope.reason ?? null;
  if (binding === "evidence") {
    return JSON.stringify(
      (envelope.source_evidence ?? []).map(({ type, id, summary, url }) => ({ type, id, summary, url })),
    );
  }
  return binding === "tenant" ? tenant : principal;
}

const fieldFor = (source: ValueSource, column: string) => (source.arg ? `action.${source.arg}` : column);

/** The columns that tie a row to the key's tenant and principal, with the values that they must hold. */
async function scopeOf(
  table: Table,
  { tenant_column: tenantColumn, where }: SqlCapability,
  subject: Subject,
): Promise<Cells> {
  const bindings = Object.entries(where).flatMap(([name, { binding }]) =>
    binding === "tenant" || binding === "principal" ? [[name, binding] as const] : [],
  );
  const scope: Cells = {};
  for (const [name, binding] of tenantColumn ? [...bindings, [tenantColumn, "tenant"] as const] : bindings) {
    const value = subject[binding];
    if (value === null) throw new Refusal("forbidden", `This capability needs a key that has a ${binding}.`);
    const cell = await table.cast(value, name, binding);
    // Or the tenants "1.0" and "1" would share their rows.
    if (String(shown(table.session.dialect, cell, table.column(name))) !== value) {
      throw new Refusal("forbidden", `This key's ${binding} is not written as column ${name} holds it.`);
    }
    scope[name] = cell;
  }
  return scope;
}

async function selectRows(table: Table, capability: SqlCapability, subject: Subject, scope: Cells): Promise<Cells[]> {
  const conditions: Sql[] = Object.entries(scope).map(
    ([name, cell]) => sql`${sql.id(name)} = ${table.value(cell, table.column(name))}`,
  );
  for (const [name, source] of Object.entries(capability.where)) {
    const column = table.column(name);
    const value = valueFrom(source, subject) ?? null;
    const cells = (Array.isArray(value) ? value : [value]).map((one) =>
      toCell(table.session.dialect, one, column, fieldFor(source, name)),
    );
    if (cells.length === 0) throw noRows();
    conditions.push(
      value === null
        ? sql`${sql.id(name)} IS NULL`
        : sql`${sql.id(name)} IN (${sql.join(cells.map((cell) => table.value(cell, column)))})`,
    );
  }
  const found = await table.select(sql.join(conditions, sql` AND `), `LIMIT ${capability.max_rows + 1}`);
  if (found.length > capability.max_rows) {
    throw refuseField(
      "action",
      `These arguments match more than the ${plural(capability.max_rows, "row")} that this capability may change.`,
    );
  }
  // A collation may ignore case and trailing spaces. Who a row belongs to must not.
  const rows = found.filter((row) => inScope(row, scope));
  for (const row of rows) await table.requireExact(row);
  return rows;
}

/** Reads the rows that a capability would change, and works out what they would become. */
export async function stage(
  session: Session,
  capability: SqlCapability,
  asked: Subject,
  leftOut: LeftOutRow[],
): Promise<Staging> {
  const { operation, summary, late_args: lateTypes } = capability;
  const title =
    (summary && fillTemplate(summary, asked.envelope.action).trim()) ||
    asked.envelope.summary ||
    titleOf(asked.envelope);
  const subject = { ...asked, envelope: { ...asked.envelope, summary: title } };
  const table = await openFor(session, capability);
  if ((await session.dialect.columnsOf(session.db, capability.audit_table)).length === 0) {
    throw misconfigured(
      `The target has no receipt table. An operator creates it with "countersign target prepare ${capability.target}".`,
    );
  }
  const scope = await scopeOf(table, capability, subject);

  const [set, now, late]: [Cells, string[], Record<string, string>] = [{}, [], {}];
  for (const [name, source] of Object.entries(capability.set)) {
    const value = valueFrom(source, subject);
    if (source.binding === "now") now.push(name);
    else if (source.arg && Object.hasOwn(lateTypes, source.arg)) late[name] = source.arg;
    else if (value !== undefined) set[name] = await table.cast(value, name, fieldFor(source, name));
  }
  const written = [...Object.keys(set), ...now, ...Object.keys(late)];
  if (operation !== "delete" && written.length === 0) throw refuseField("action", "These arguments set no column.");

  const omitted = new Set(leftOut.map(({ key }) => key));
  const rows: PlannedRow[] =
    operation === "insert"
      ? [{ before: null, set: { ...set, ...scope } }]
      : (await selectRows(table, capability, subject, scope))
          .filter((row) => !omitted.has(table.keyOf(row)))
          .map((before) => ({ before, set }));
  if (rows.length === 0) throw noRows();

  const revealed = [...new Set([...written, ...capability.show])];
  const plan = {
    operation,
    isUndo: false,
    address: session.address,
    table: table.name,
    receiptTable: capability.audit_table,
    revealed,
    scope,
    now,
    late,
    rows,
    leftOut,
  };
  return stagingOf(table, plan, { title, evidence: await readContext(session, capability.context, subject) });
}
