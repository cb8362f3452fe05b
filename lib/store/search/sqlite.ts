import { join, sqltag as sql } from "@prisma/client/runtime/client";
import type { SearchDialect, SearchQuery } from "./dialect";

/** FTS5 has one key, so the workspace goes in its upper half. */
const WORKSPACE_SPAN = 2 ** 31;

const keyOf = (workspaceId: number, id = 0) => sql`CAST(${workspaceId * WORKSPACE_SPAN + id} AS INTEGER)`;

function entries({ workspaceId, ids }: SearchQuery) {
  return sql`rowid - ${keyOf(workspaceId)} AS "id" FROM "Search"
    WHERE rowid > ${keyOf(workspaceId, ids.above)} AND rowid < ${keyOf(workspaceId, ids.below)}`;
}

export const sqliteSearch: SearchDialect = {
  insert: {
    into: `INSERT OR REPLACE INTO "Search" (rowid, "words") VALUES`,
    row: "(CAST(? AS INTEGER), ?)",
    onConflict: "",
  },
  rowOf: (workspaceId, { id, words }) => [workspaceId * WORKSPACE_SPAN + id, ` ${words.join(" ")} `],
  among: (list) => sql`IN (${list})`,
  holds: ({ words, isPrefix }) =>
    join(
      words.map(
        (word, index) => sql`instr("words", ${isPrefix && index === words.length - 1 ? ` ${word}` : ` ${word} `})`,
      ),
      " AND ",
    ),
  entryOf: (workspaceId) => sql`rowid = ${keyOf(workspaceId)} + found."id"`,
  latest: (query) => sql`SELECT "words", ${entries(query)} ORDER BY rowid DESC LIMIT 2000`,
  indexed: (query) =>
    sql`SELECT ${entries(query)} AND "Search" MATCH ${`"${query.words.join('" "')}"${query.isPrefix ? "*" : ""}`} ORDER BY rowid DESC`,
};
