import { sql } from "kysely";
import pg from "pg";
import type { Catalog, ForeignKey } from "../dialect";
import { evaluateAll } from "../dialect";

export const oidOf = (table: string) => sql`to_regclass(${table.split(".").map(pg.escapeIdentifier).join(".")})`;

/** The bits of `pg_trigger.tgtype`. */
const TRIGGER_EVENTS = { insert: 4, delete: 8, update: 16 };

const namesOf = (numbers: string, table: string) => sql`(
  SELECT json_agg(a.attname ORDER BY n.place) FROM unnest(${sql.ref(numbers)}) WITH ORDINALITY AS n(number, place)
  JOIN pg_attribute a ON a.attrelid = ${sql.ref(table)} AND a.attnum = n.number)`;

export const postgresCatalog: Catalog = {
  async identityOf(db, table) {
    return (await evaluateAll(db, [sql`${oidOf(table)}::oid::text`]))[0] ?? table;
  },

  async foreignKeysTo(db, table) {
    // A partition's copy of its parent's key is passed over. `confdelsetcols` is not in every version.
    const { rows } = await sql<ForeignKey>`
      SELECT CASE WHEN pg_table_is_visible(c.oid) THEN c.relname::text ELSE n.nspname || '.' || c.relname END AS "table",
        ${namesOf("k.conkey", "k.conrelid")} AS columns, ${namesOf("k.confkey", "k.confrelid")} AS "references",
        CASE k.confdeltype WHEN 'c' THEN 'delete' WHEN 'a' THEN 'nothing' WHEN 'r' THEN 'nothing' ELSE 'null' END AS "onDelete",
        k.confupdtype NOT IN ('a', 'r') AS "followsUpdates",
        k.confdeltype <> 'd' AND to_jsonb(k) ->> 'confdelsetcols' IS NULL AND NOT row_security_active(c.oid)
          AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT') AND has_table_privilege(c.oid, 'UPDATE')
          AND (k.confdeltype = 'n' OR has_table_privilege(c.oid, 'INSERT')) AS "canFollow"
      FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE k.contype = 'f' AND k.confrelid = ${oidOf(table)} 
        AND NOT EXISTS (SELECT FROM pg_constraint p WHERE p.oid = k.conparentid AND p.confrelid = k.confrelid)
      ORDER BY 1, k.conname`.execute(db);
    return rows;
  },

  mayHideForeignKeys: async () => false,

  async triggersOn(db, table, operation) {
    const { rows } = await sql<{ name: string }>`
      SELECT tgname AS name FROM pg_trigger WHERE tgrelid = ${oidOf(table)} AND NOT tgisinternal AND tgenabled <> 'D'
        AND tgtype & ${sql.lit(TRIGGER_EVENTS[operation])} <> 0 ORDER BY 1`.execute(db);
    return rows.map(({ name }) => name);
  },
};
