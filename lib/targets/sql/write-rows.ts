import { sql } from "kysely";
import type { Cells, Sql } from "./dialect";
import { hasKey, type Plan, targetOf } from "./plan";
import { chunksOf, misconfigured, type Table } from "./table";

/** Writes a plan's rows, and returns the key of each, which for an insert the database may have chosen. */
export async function writeRows(table: Table, plan: Plan): Promise<Cells[]> {
  const { db, dialect } = table.session;
  const targets = plan.rows.map(targetOf);
  const valuesOf = (set: Cells): [string, Sql][] => [
    ...Object.entries(set).map(([name, cell]): [string, Sql] => [name, table.value(cell, table.column(name))]),
    ...plan.now.map((name): [string, Sql] => [name, sql.raw(dialect.now)]),
  ];

  if (plan.operation === "delete") {
    for (const where of table.matching(targets)) await sql`DELETE FROM ${table.id} WHERE ${where}`.execute(db);
    return targets;
  }

  if (plan.operation === "update") {
    // Rows that get the same values share a statement, which for a capability is all of them.
    const groups = new Map<string, { set: Cells; rows: Cells[] }>();
    for (const row of plan.rows) {
      const key = JSON.stringify(row.set);
      const group = groups.get(key) ?? { set: row.set, rows: [] };
      groups.set(key, group);
      group.rows.push(targetOf(row));
    }
    for (const { set, rows } of groups.values()) {
      const assignments = sql.join(valuesOf(set).map(([name, value]) => sql`${sql.id(name)} = ${value}`));
      for (const where of table.matching(rows)) {
        await sql`UPDATE ${sql.raw(dialect.orAbort)} ${table.id} SET ${assignments} WHERE ${where}`.execute(db);
      }
    }
    return targets;
  }

  const [first = {}] = targets;
  const names = valuesOf(first).map(([name]) => sql.id(name));
  const insert = (rows: Cells[]) =>
    sql`INSERT ${sql.raw(dialect.orAbort)} INTO ${table.id} (${sql.join(names)}) ${sql.raw(dialect.overriding)}
      VALUES ${sql.join(rows.map((set) => sql`(${sql.join(valuesOf(set).map(([, value]) => value))})`))}`;
  if (hasKey(table, first)) {
    for (const rows of chunksOf(targets, names.length)) await insert(rows).execute(db);
    return targets;
  }

  // Only a capability leaves the key to the database, and it inserts one row.
  if (dialect.hasReturning) {
    return table.query(sql`${insert([first])} RETURNING ${table.selection(table.keys)}`, table.keys);
  }
  const { insertId } = await insert([first]).execute(db);
  const open = table.keys.filter(({ name }) => first[name] === undefined);
  if (!insertId || open.length > 1) {
    throw misconfigured(`An insert into ${table.name} must set its primary key, unless that is AUTO_INCREMENT.`);
  }
  return [{ ...first, ...Object.fromEntries(open.map(({ name }) => [name, String(insertId)])) }];
}
