import type { Database, Db, SqlValue } from "./database";

/** A proposal's words, which are only letters and digits, and so safe inside either database's query syntax. */
export interface SearchEntry {
  id: number;
  words: string[];
}

export interface SearchQuery {
  workspaceId: number;
  /** All of them must be there. */
  words: string[];
  /** The last word may be the start of a longer one. */
  isPrefix: boolean;
  shelves: string[];
  /** How many proposals those hold. */
  stock: number;
  columns: Record<string, string | number>;
  ids: { above: number; below: number };
  limit: number;
}

/** Each database's own full-text index. Prisma has no model for either. */
export interface SearchIndex {
  save(db: Db, workspaceId: number, entries: SearchEntry[]): Promise<void>;
  /** Newest first. */
  find(query: SearchQuery): Promise<{ id: number }[]>;
}

type Sql = Pick<Database, "read" | "query" | "insert" | "listSql">;

function filtersOf({ columns, shelves }: SearchQuery, { listSql }: Sql) {
  return {
    sql: [`p."shelf" || '' IN (${listSql})`, ...Object.keys(columns).map((column) => `p."${column}" = ?`)].join(
      " AND ",
    ),
    values: [JSON.stringify(shelves), ...Object.values(columns)],
  };
}

/** FTS5 has one key, so the workspace goes in its upper half. */
const WORKSPACE_SPAN = 2 ** 31;

export function sqliteSearch(database: Sql): SearchIndex {
  return {
    save: (db, workspaceId, entries) =>
      database.insert(
        db,
        {
          into: `INSERT OR REPLACE INTO "Search" (rowid, "words") VALUES`,
          row: "(CAST(? AS INTEGER), ?)",
          onConflict: "",
        },
        entries.map(({ id, words }) => [workspaceId * WORKSPACE_SPAN + id, words.join(" ")]),
      ),
    find(query) {
      const { workspaceId, words, isPrefix, ids, limit } = query;
      const [filters, base] = [filtersOf(query, database), workspaceId * WORKSPACE_SPAN];
      return database.query(
        database.read,
        `SELECT p."id" FROM "Search" s CROSS JOIN "Proposal" p ON p."workspaceId" = ? AND p."id" = s.rowid - ?
         WHERE "Search" MATCH ? AND s.rowid > CAST(? AS INTEGER) AND s.rowid < CAST(? AS INTEGER) AND ${filters.sql} ORDER BY s.rowid DESC LIMIT ?`,
        [
          workspaceId,
          base,
          `"${words.join('" "')}"${isPrefix ? "*" : ""}`,
          base + ids.above,
          base + ids.below,
          ...filters.values,
          limit,
        ],
      );
    },
  };
}

const FEW_PROPOSALS = 5_000;
const RECENT_PROPOSALS = 20_000;

/**
 * GIN gives its matches in no order, and the planner cannot tell a common prefix from a rare one. So the way in is
 * chosen here: few proposals are checked one by one, common words are found among the latest, and rare ones by GIN.
 */
async function findInPostgresql(database: Sql, query: SearchQuery): Promise<{ id: number }[]> {
  const { workspaceId, words, isPrefix, shelves, stock, columns, ids, limit } = query;
  const filters = filtersOf(query, database);
  const terms = `${words.join(" & ")}${isPrefix ? ":*" : ""}`;
  const [within, bounds] = [`"workspaceId" = ? AND "id" > ? AND "id" < ?`, [workspaceId, ids.above, ids.below]];
  const matches = `"words" @@ CAST(? AS tsquery)`;
  const candidate = `"workspaceId" = ? AND "id" = found."id"`;
  const passes = `(SELECT ${filters.sql} FROM "Proposal" p WHERE ${candidate})`;
  const newest = (candidates: string, test: string, values: SqlValue[]) =>
    database.query<{ id: number }>(
      database.read,
      `SELECT "id" FROM (${candidates}) AS found WHERE ${test} ORDER BY "id" DESC LIMIT ?`,
      [...values, limit],
    );

  if (stock <= FEW_PROPOSALS || "record" in columns || "key" in columns) {
    return newest(
      `SELECT "id" + 0 AS "id" FROM "Proposal" p WHERE ${within} AND ${filters.sql}
       AND "shelf" = ANY(ARRAY(${database.listSql})) AND "shelf" <> '' ORDER BY 1 DESC OFFSET 0`,
      `(SELECT ${matches} FROM "Search" WHERE ${candidate})`,
      [...bounds, ...filters.values, JSON.stringify(shelves), terms, workspaceId],
    );
  }
  const recent = await newest(
    `SELECT "id", "words" FROM "Search" WHERE ${within} ORDER BY "id" DESC LIMIT ${RECENT_PROPOSALS}`,
    `${matches} AND ${passes}`,
    [...bounds, terms, ...filters.values, workspaceId],
  );
  if (recent.length === limit) return recent;
  return newest(
    `SELECT "id" + 0 AS "id" FROM "Search" WHERE ${within} AND ${matches} ORDER BY 1 DESC OFFSET 0`,
    passes,
    [...bounds, terms, ...filters.values, workspaceId],
  );
}

export function postgresqlSearch(database: Sql): SearchIndex {
  return {
    save: (db, workspaceId, entries) =>
      database.insert(
        db,
        {
          into: `INSERT INTO "Search" VALUES`,
          row: "(?, ?, CAST(? AS tsvector))",
          onConflict: `ON CONFLICT ("workspaceId", "id") DO UPDATE SET "words" = excluded."words"`,
        },
        entries.map(({ id, words }) => [workspaceId, id, words.join(" ")]),
      ),
    find: (query) => findInPostgresql(database, query),
  };
}
