import { sql } from "kysely";
import type { Catalog } from "../dialect";
import { rulesOf } from "../dialect";

export const sqliteCatalog: Catalog = {
  identityOf: async (_db, table) => table.toLowerCase(),

  async foreignKeysTo(db, table) {
    const { rows } = await sql<Record<"child" | "rule" | "updating" | "own" | "theirs", string>>`
      SELECT t.name AS child, k.on_delete AS rule, k.on_update AS updating, json_group_array(k."from" ORDER BY k.seq) AS own,
        json_group_array(k."to" ORDER BY k.seq) FILTER (WHERE k."to" IS NOT NULL) AS theirs
      FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
      WHERE t.type = 'table' AND k."table" = ${table} COLLATE NOCASE 
      GROUP BY t.name, k.id`.execute(db);
    return rows.map(({ child, rule, updating, own, theirs }) => ({
      table: child,
      columns: JSON.parse(own),
      references: JSON.parse(theirs),
      ...rulesOf(rule, updating),
      canFollow: rule !== "SET DEFAULT",
    }));
  },

  mayHideForeignKeys: async () => false,

  async triggersOn(db, table, operation) {
    const { rows } = await sql<{ name: string; source: string }>`
      SELECT name, sql AS source FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = ${table} COLLATE NOCASE ORDER BY 1`.execute(
      db,
    );
    // SQLite keeps a trigger only as the text that made it.
    const eventIn = (source: string) =>
      /\s(insert|update|delete)\s+(on|of)\s/i.exec(source)?.[1]?.toLowerCase() ?? operation;
    return rows.flatMap(({ name, source }) => (eventIn(source) === operation ? name : []));
  },
};
