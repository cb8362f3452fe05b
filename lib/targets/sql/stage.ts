import { sql } from "kysely";
import { titleOf } from "../../core/envelope/title";
import { fieldOf, type Json } from "../../core/json/value";
import { Refusal } from "../../core/refusal";
import type { Capability, ValueSource } from "../../core/settings/target-schema";
import { fillTemplate } from "../../core/targets/arguments";
import type { Staging } from "../../core/targets/staging";
import { plural } from "../../core/text";
import type { Subject } from "../target";
import type { Session } from "./connection";
import type { Cells, Sql } from "./dialect";
import { inScope, type PlannedRow, stagingOf } from "./plan";
import { readContext } from "./queries";
import { misconfigured, Table } from "./table";
import { shown, toCell } from "./values";

/** Another tenant's row gets this very answer. */
const noRows = () => new Refusal("not_found", "No row matches these arguments.");

/** Refuses a capability that names what the table does not have, or sets what cannot be set. */
export async function openFor(session: Session, capability: Capability): Promise<Table> {
  const { where, set, show, tenant_column: tenant, returns = {}, operation } = capability;
  const table = await Table.open(session, capability.table);
  const returned = Object.values(returns).flatMap(({ each, column }) => each ?? column ?? []);
  for (const name of [...Object.keys(where), ...show, ...returned, ...(tenant ? [tenant] : [])]) table.column(name);
  for (const name of Object.keys(set)) {
    const { generated, keyPosition } = table.column(name);
    if (generated) throw misconfigured(`Column ${name} of ${table.name} is generated, so it cannot be set.`);
    if (keyPosition > 0 && operation === "update")
      throw misconfigured(`Column ${name} is in the primary key of ${table.name}, so it cannot be updated.`);
  }
  return table;
}

/** Undefined for an optional argument that was left out. */
function valueFrom({ arg, binding, value }: ValueSource, { envelope, tenant, principal }: Subject): Json | undefined {
  if (arg) return fieldOf(envelope.action, arg) ?? undefined;
  if (!binding) return value;
  if (binding === "title") return envelope.summary ?? null;
  if (binding === "reason") return envelope.reason ?? null;
  if (binding === "evidence")
    return JSON.stringify(
      (envelope.source_evidence ?? []).map(({ type, id, summary, url }) => ({ type, id, summary, url })),
    );
  return binding === "tenant" ? tenant : principal;
}

const fieldFor = (source: ValueSource, column: string) => (source.arg ? `action.${source.arg}` : column);

async function scopeOf(table: Table, { tenant_column: name }: Capability, { tenant }: Subject): Promise<Cells> {
  if (!name) return {};
  if (tenant === null) throw new Refusal("forbidden", "This capability needs a key that has a tenant.");
  const cell = await table.cast(tenant, name, "tenant");
  // Or the tenants "1.0" and "1" would share their rows.
  if (String(shown(table.session.dialect, cell, table.column(name))) !== tenant)
    throw new Refusal("forbidden", `This key's tenant is not written as column ${name} holds it.`);
  return { [name]: cell };
}

async function selectRows(table: Table, capability: Capability, subject: Subject, scope: Cells): Promise<Cells[]> {
  const { dialect } = table.session;
  const conditions: Sql[] = Object.entries(scope).map(
    ([name, cell]) => sql`${sql.id(name)} = ${table.value(cell, table.column(name))}`,
  );
  const bound = { ...scope };
  for (const [name, source] of Object.entries(capability.where)) {
    const column = table.column(name);
    const value = valueFrom(source, subject) ?? null;
    if (value === null && source.binding)
      throw new Refusal("forbidden", `This capability needs a key that has a ${source.binding}.`);
    const cells = (Array.isArray(value) ? value : [value]).map((one) =>
      toCell(dialect, one, column, fieldFor(source, name)),
    );
    if (cells.length === 0) throw noRows();
    if (source.binding) bound[name] = await table.cast(value, name, source.binding);
    conditions.push(
      value === null
        ? sql`${sql.id(name)} IS NULL`
        : sql`${sql.id(name)} IN (${sql.join(cells.map((cell) => table.value(cell, column)))})`,
    );
  }
  // A collation may ignore case and trailing spaces. Who a row belongs to must not.
  const rows = (await table.select(sql.join(conditions, sql` AND `), `LIMIT ${capability.max_rows + 1}`)).filter(
    (row) => inScope(row, bound),
  );
  if (rows.length > capability.max_rows) {
    throw new Refusal(
      "invalid",
      `These arguments match more than the ${plural(capability.max_rows, "row")} that this capability may change.`,
      {
        issues: [{ path: "action", message: `At most ${plural(capability.max_rows, "row")}.` }],
      },
    );
  }
  if (rows.some((row) => table.keys.some(({ name }) => row[name] === null)))
    throw misconfigured(`A row of ${table.name} has a null key.`);
  return rows;
}

/** Reads the rows that a capability would change, and works out what they would become. */
export async function stage(
  session: Session,
  capability: Capability,
  asked: Subject,
  leftOut: string[],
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
  if (operation !== "delete" && written.length === 0)
    throw new Refusal("invalid", "These arguments set no column.", {
      issues: [{ path: "action", message: "Sets no column." }],
    });

  const omitted = new Set(leftOut);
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
