import { empty, join, raw, Sql, sqltag as sql } from "@prisma/client/runtime/client";
import type { Database, Db, SqlValue } from "../database";
import type { SearchDialect, SearchEntry, SearchQuery } from "./dialect";
import { postgresqlSearch } from "./postgresql";
import { sqliteSearch } from "./sqlite";

const FEW_PROPOSALS = 5_000;
/** A limit keeps either planner from merging a subquery, and so keeps its order. */
const NO_LIMIT = raw("LIMIT 2147483647");

export function searchIndexOf(database: Database) {
  const dialect = database.provider === "sqlite" ? sqliteSearch : postgresqlSearch;
  return {
    save: (db: Db, workspaceId: number, entries: SearchEntry[]) =>
      database.insert(
        db,
        dialect.insert,
        entries.map((entry) => dialect.rowOf(workspaceId, entry)),
      ),
    find: (query: SearchQuery) => find(database, dialect, query),
  };
}

export type SearchIndex = ReturnType<typeof searchIndexOf>;

/**
 * Newest first. An index reads every match of a common word before it gives one, so it is the last resort: few
 * proposals are checked one by one, and a common word fills the page from the latest.
 */
async function find(database: Database, dialect: SearchDialect, query: SearchQuery): Promise<{ id: number }[]> {
  const { workspaceId, total, columns, ids, limit } = query;
  const buckets = new Sql(database.listSql.split("?"), [JSON.stringify(query.buckets)]);
  const equalities = Object.entries(columns).map(([column, value]) => sql`${raw(`"${column}"`)} = ${value}`);
  const filters = join([sql`"bucket" || '' IN (${buckets})`, ...equalities], " AND ");
  const proposals = sql`FROM "Proposal" WHERE "workspaceId" = ${workspaceId}`;

  function newest(candidates: Sql, test: Sql) {
    const statement = sql`SELECT "id" FROM (${candidates}) AS found WHERE ${test} LIMIT ${limit}`;
    return database.query<{ id: number }>(database.read, statement.sql, statement.values as SqlValue[]);
  }

  const isByColumn = "record" in columns || "key" in columns;
  if (isByColumn || total <= FEW_PROPOSALS) {
    const inBuckets = isByColumn ? empty : sql`AND "bucket" ${dialect.among(buckets)} AND "bucket" <> ''`;
    return newest(
      sql`SELECT "id" + 0 AS "id" ${proposals} AND "id" + 0 > ${ids.above} AND "id" + 0 < ${ids.below}
        AND ${filters} ${inBuckets} ORDER BY 1 DESC ${NO_LIMIT}`,
      sql`(SELECT ${dialect.holds(query)} FROM "Search" WHERE ${dialect.entryOf(workspaceId)})`,
    );
  }
  const passes = sql`(SELECT ${filters} ${proposals} AND "id" = found."id")`;
  const latest = await newest(dialect.latest(query), sql`${dialect.holds(query)} AND ${passes}`);
  return latest.length === limit ? latest : newest(sql`${dialect.indexed(query)} ${NO_LIMIT}`, passes);
}
