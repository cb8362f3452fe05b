import { sql } from "kysely";
import { appendTo } from "../../core/lists";
import type { Cells, Sql } from "./dialect";
import type { PlannedRow, Step } from "./plan";
import { targetOf } from "./plan";
import type { Table } from "./table";
import { chunksOf, misconfigured } from "./table";

/** The database tries each row against each `WHEN`, so more would cost more than the statements that they save. */
const CASES_PER_STATEMENT = 200;

/** Writes a step's rows, and returns the key of each, which for an insert the database may have chosen. */
export async function writeRows(table: Table, step: Step): Promise<Cells[]> {
  const targets = step.rows.map(targetOf);
  if (step.operation === "insert") return insertRows(table, step.now, targets);
  if (step.operation === "update") await updateRows(table, step);
  else
    for (const where of table.matching(targets))
      await sql`DELETE FROM ${table.id} WHERE ${where}`.execute(table.session.db);
  return targets;
}

async function updateRows(table: Table, { rows: all, now }: Step): Promise<void> {
  const { db, dialect } = table.session;
  const byColumns = new Map<string, PlannedRow[]>();
  for (const row of all) {
    const columns = JSON.stringify(Object.keys(row.set));
    appendTo(byColumns, columns, row);
  }

  for (const rows of byColumns.values()) {
    const first = rows[0]?.set ?? {};
    const varying = Object.keys(first).filter((name) => rows.some(({ set }) => set[name] !== first[name]));
    const parametersEach = varying.length * (table.keys.length + 1) + table.keys.length;
    for (const some of varying.length > 0 ? chunksOf(rows, parametersEach, CASES_PER_STATEMENT) : [rows]) {
      const tests = varying.length > 0 ? some.map((row) => table.isRow(targetOf(row))) : [];
      const newValue = (name: string): Sql => {
        const column = table.column(name);
        if (!varying.includes(name)) return table.value(first[name], column);
        const cases = some.map(({ set }, index) => sql`WHEN ${tests[index]} THEN ${table.value(set[name], column)}`);
        return sql`CASE ${sql.join(cases, sql` `)} ${dialect.typesByElse ? sql`ELSE ${sql.id(name)}` : sql``} END`;
      };
      const assignments = sql.join([
        ...Object.keys(first).map((name) => sql`${sql.id(name)} = ${newValue(name)}`),
        ...now.map((name) => sql`${sql.id(name)} = ${sql.raw(dialect.now)}`),
      ]);
      for (const where of table.matching(some.map(targetOf))) {
        await sql`UPDATE ${sql.raw(dialect.orAbort)} ${table.id} SET ${assignments} WHERE ${where}`.execute(db);
      }
    }
  }
}

async function insertRows(table: Table, now: string[], rows: Cells[]): Promise<Cells[]> {
  const { db, dialect } = table.session;
  const names = Object.keys(rows[0] ?? {});
  const valuesOf = (row: Cells) =>
    sql`(${sql.join([...names.map((name) => table.value(row[name], table.column(name))), ...now.map(() => sql.raw(dialect.now))])})`;
  const insert = (some: Cells[]) =>
    sql`INSERT ${sql.raw(dialect.orAbort)} INTO ${table.id} (${sql.join([...names, ...now].map((name) => sql.id(name)))}) ${sql.raw(dialect.overriding)}
        VALUES ${sql.join(some.map(valuesOf))}`;

  const open = table.keys.filter(({ name }) => !names.includes(name));
  if (open.length === 0) {
    for (const some of chunksOf(rows, names.length)) await insert(some).execute(db);
    return rows;
  }

  // One at a time, since no database promises the order of the keys that one statement makes.
  const keys: Cells[] = [];
  for (const row of rows) {
    if (dialect.hasReturning) {
      keys.push(...(await table.query(sql`${insert([row])} RETURNING ${table.selection(table.keys)}`, table.keys)));
      continue;
    }
    const { insertId } = await insert([row]).execute(db);
    if (!insertId || open.length > 1) {
      throw misconfigured(`An insert into ${table.name} must set its primary key, unless that is AUTO_INCREMENT.`);
    }
    keys.push({ ...row, ...Object.fromEntries(open.map(({ name }) => [name, String(insertId)])) });
  }
  return keys;
}
