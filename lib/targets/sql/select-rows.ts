import { sql } from "kysely";
import type { JsonObject } from "../../core/json/value";
import { fieldOf } from "../../core/json/value";
import { refuseField } from "../../core/refusal";
import { plural } from "../../core/text";
import { describeKey } from "../../core/view/rows";
import type { Subject } from "../target";
import type { Cells, Sql } from "./dialect";
import type { PlannedRow } from "./plan";
import { inScope } from "./plan";
import { runQuery } from "./queries";
import type { StepSettings } from "./settings";
import type { Table } from "./table";
import { misconfigured } from "./table";
import { fieldFor, valueFrom } from "./value-sources";
import { toCell } from "./values";

/** A row that a step acts on, and the values that are its own. */
type Selected = Pick<PlannedRow, "before" | "set">;

export async function selectRows(
  table: Table,
  step: StepSettings,
  subject: Subject,
  scope: Cells,
): Promise<Selected[]> {
  if (step.operation === "insert" && !step.rows) return [{ before: null, set: {} }];
  const found = step.rows
    ? await byQuery(table, step, step.rows, subject, scope)
    : await byWhere(table, step, subject, scope);
  // A collation may ignore case and trailing spaces. Who a row belongs to must not.
  const rows = found.filter(({ before }) => !before || inScope(before, scope));
  for (const { before } of rows) if (before) await table.requireExact(before);
  return rows;
}

function requireAtMost({ length }: unknown[], most: number): void {
  if (length <= most) return;
  throw refuseField(
    "action",
    `These arguments match more than the ${plural(most, "row")} that this capability may change.`,
  );
}

async function byWhere(table: Table, step: StepSettings, subject: Subject, scope: Cells): Promise<Selected[]> {
  const conditions: Sql[] = Object.entries(scope).map(
    ([name, cell]) => sql`${sql.id(name)} = ${table.value(cell, table.column(name))}`,
  );
  for (const [name, source] of Object.entries(step.where)) {
    const column = table.column(name);
    const value = valueFrom(source, subject) ?? null;
    const cells = (Array.isArray(value) ? value : [value]).map((one) =>
      toCell(table.session.dialect, one, column, fieldFor(source, name)),
    );
    if (cells.length === 0) return [];
    conditions.push(
      value === null
        ? sql`${sql.id(name)} IS NULL`
        : sql`${sql.id(name)} IN (${sql.join(cells.map((cell) => table.value(cell, column)))})`,
    );
  }
  const found = await table.select(sql.join(conditions, sql` AND `), `LIMIT ${step.max_rows + 1}`);
  requireAtMost(found, step.max_rows);
  return found.map((before) => ({ before, set: {} }));
}

/** An Admin's SELECT gives each row's key, and its new value for every other column that it returns. */
async function byQuery(
  table: Table,
  step: StepSettings,
  query: string,
  subject: Subject,
  scope: Cells,
): Promise<Selected[]> {
  const answers = await runQuery(table.session, query, subject, step.max_rows + 1);
  requireAtMost(answers, step.max_rows);
  if (answers.length === 0) return [];

  const returned = Object.keys(answers[0] ?? {});
  const keys = step.operation === "insert" ? [] : table.keys.map(({ name }) => name);
  const written = returned.filter((name) => !keys.includes(name));
  const missing = keys.find((name) => !returned.includes(name));
  if (missing) throw misconfigured(`The query in rows must return ${missing}, the key of ${table.name}.`);
  for (const name of written) {
    requireSettable(table, step, name);
    if (step.operation === "delete" || name === step.tenant_column || Object.hasOwn(step.set, name)) {
      throw misconfigured(`The query in rows returns ${name}, which it cannot set here.`);
    }
  }

  if (step.operation === "insert")
    return (await cellsOf(table, answers, written)).map((set) => ({ before: null, set }));

  // Other tenants' rows go first, so that no refusal below can tell of one.
  const keyCells = await cellsOf(table, answers, keys);
  const found = await table.find(keyCells, { lock: false });
  const named = keyCells.map((cells) => table.keyOf(cells));
  const isNamed = new Set(named);
  const own = new Map([...found].filter(([, row]) => inScope(row, scope)));
  if ([...own.keys()].some((key) => !isNamed.has(key))) {
    throw misconfigured(`The query in rows must return each key just as ${table.name} holds it.`);
  }
  const ownKeys = named.filter((key) => own.has(key));
  const values = await cellsOf(
    table,
    answers.filter((_answer, index) => own.has(named[index] ?? "")),
    written,
  );

  const sets = new Map<string, Cells>();
  for (const [index, key] of ownKeys.entries()) {
    const set = values[index] ?? {};
    if (!inScope(set, sets.get(key) ?? {})) {
      throw refuseField(
        "action",
        `The query gives ${table.name} ${describeKey(table.show(own.get(key) ?? {}, keys))} two different new values.`,
      );
    }
    sets.set(key, set);
  }
  return [...own].map(([key, before]) => ({ before, set: sets.get(key) ?? {} }));
}

/** Some columns of a query's answers, as the table would hold them. */
async function cellsOf(table: Table, answers: JsonObject[], names: string[]): Promise<Cells[]> {
  const rows = answers.map((): Cells => ({}));
  for (const name of names) {
    const cells = await table.castAll(
      answers.map((answer) => fieldOf(answer, name) ?? null),
      name,
      "action",
    );
    for (const [index, row] of rows.entries()) row[name] = cells[index] ?? null;
  }
  return rows;
}

export function requireSettable(table: Table, { operation }: StepSettings, name: string): void {
  const { generated, keyPosition } = table.column(name);
  if (generated) throw misconfigured(`Column ${name} of ${table.name} is generated, so it cannot be set.`);
  if (keyPosition > 0 && operation === "update") {
    throw misconfigured(`Column ${name} is in the primary key of ${table.name}, so it cannot be updated.`);
  }
}
