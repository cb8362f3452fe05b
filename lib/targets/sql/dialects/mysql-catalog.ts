import { sql } from "kysely";
import type { Catalog, Db, ForeignKey, Sql } from "../dialect";
import { evaluateAll, rulesOf } from "../dialect";

const schemaOf = (table: string) => sql`${table.split(".").at(-2) ?? sql`DATABASE()`}`;

export function namedTable(table: string, schemaColumn: string, nameColumn: string): Sql {
  return sql`${sql.raw(schemaColumn)} = ${schemaOf(table)} AND ${sql.raw(nameColumn)} = ${table.split(".").at(-1)}`;
}

const NEEDED = ["SELECT", "INSERT", "UPDATE", "DELETE"];

/** A foreign key is listed only to those with rights on the table that has it, so only rights on the whole schema will do. */
async function mayHideForeignKeys(db: Db, table: string): Promise<boolean> {
  const isMine = sql`GRANTEE = CONCAT('''', REPLACE(CURRENT_USER(), '@', '''@'''), '''')`;
  const { rows } = await sql<{ name: string }>`
    SELECT PRIVILEGE_TYPE AS name FROM information_schema.USER_PRIVILEGES WHERE ${isMine}
    UNION SELECT PRIVILEGE_TYPE FROM information_schema.SCHEMA_PRIVILEGES WHERE ${isMine} AND ${schemaOf(table)} LIKE TABLE_SCHEMA`.execute(
    db,
  );
  return !NEEDED.every((needed) => rows.some(({ name }) => name === needed));
}

export const mysqlCatalog: Catalog = {
  mayHideForeignKeys,

  async identityOf(db, table) {
    return (await evaluateAll(db, [sql`CONCAT(${schemaOf(table)}, '.', ${table.split(".").at(-1)})`]))[0] ?? table;
  },

  async foreignKeysTo(db, table) {
    const { rows } = await sql<Record<"child" | "name" | "rule" | "updating" | "own" | "theirs", string>>`
      SELECT IF(r.CONSTRAINT_SCHEMA = DATABASE(), r.TABLE_NAME, CONCAT(r.CONSTRAINT_SCHEMA, '.', r.TABLE_NAME)) AS child,
        r.CONSTRAINT_NAME AS name, r.DELETE_RULE AS rule, r.UPDATE_RULE AS updating, k.COLUMN_NAME AS own, k.REFERENCED_COLUMN_NAME AS theirs
      FROM information_schema.REFERENTIAL_CONSTRAINTS r JOIN information_schema.KEY_COLUMN_USAGE k
        ON k.CONSTRAINT_SCHEMA = r.CONSTRAINT_SCHEMA AND k.TABLE_NAME = r.TABLE_NAME AND k.CONSTRAINT_NAME = r.CONSTRAINT_NAME
      WHERE ${namedTable(table, "r.UNIQUE_CONSTRAINT_SCHEMA", "r.REFERENCED_TABLE_NAME")}
        AND k.REFERENCED_COLUMN_NAME IS NOT NULL 
      ORDER BY 1, 2, k.ORDINAL_POSITION`.execute(db);

    const keys = new Map<string, ForeignKey>();
    for (const { child, name, rule, updating, own, theirs } of rows) {
      const key = keys.get(`${child} ${name}`) ?? {
        table: child,
        columns: [],
        references: [],
        ...rulesOf(rule, updating),
        canFollow: rule !== "SET DEFAULT" && !(await mayHideForeignKeys(db, child)),
      };
      keys.set(`${child} ${name}`, { ...key, columns: [...key.columns, own], references: [...key.references, theirs] });
    }
    return [...keys.values()];
  },

  async triggersOn(db, table, operation) {
    const { rows } = await sql<{ name: string }>`
      SELECT TRIGGER_NAME AS name FROM information_schema.TRIGGERS
      WHERE ${namedTable(table, "EVENT_OBJECT_SCHEMA", "EVENT_OBJECT_TABLE")} AND EVENT_MANIPULATION = ${operation.toUpperCase()}
      ORDER BY 1`.execute(db);
    return rows.map(({ name }) => name);
  },
};
