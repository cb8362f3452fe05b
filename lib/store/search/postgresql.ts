import { sqltag as sql } from "@prisma/client/runtime/client";
import type { SearchDialect, SearchQuery } from "./dialect";

function holds({ words, isPrefix }: SearchQuery) {
  return sql`"words" @@ CAST(${`${words.join(" & ")}${isPrefix ? ":*" : ""}`} AS tsquery)`;
}

function entries({ workspaceId, ids }: SearchQuery) {
  return sql`FROM "Search" WHERE "workspaceId" = ${workspaceId} AND "id" > ${ids.above} AND "id" < ${ids.below}`;
}

export const postgresqlSearch: SearchDialect = {
  insert: {
    into: `INSERT INTO "Search" VALUES`,
    row: "(?, ?, CAST(? AS tsvector))",
    onConflict: `ON CONFLICT ("workspaceId", "id") DO UPDATE SET "words" = excluded."words"`,
  },
  rowOf: (workspaceId, { id, words }) => [workspaceId, id, words.join(" ")],
  among: (list) => sql`= ANY(ARRAY(${list}))`,
  holds,
  entryOf: (workspaceId) => sql`"workspaceId" = ${workspaceId} AND "id" = found."id"`,
  latest: (query) => sql`SELECT "id", "words" ${entries(query)} ORDER BY "id" DESC LIMIT 20000`,
  // The planner takes any prefix for a common one, and would walk the whole workspace by number.
  indexed: (query) => sql`SELECT "id" + 0 AS "id" ${entries(query)} AND ${holds(query)} ORDER BY 1 DESC`,
};
