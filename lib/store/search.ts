import type { Database, Db } from "./database";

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
    find(query) {
      const { workspaceId, words, isPrefix, ids, limit } = query;
      const filters = filtersOf(query, database);
      return database.query(
        database.read,
        `SELECT p."id" FROM "Search" s JOIN "Proposal" p USING ("workspaceId", "id")
         WHERE s."workspaceId" = ? AND s."words" @@ CAST(? AS tsquery) AND s."id" > ? AND s."id" < ? AND ${filters.sql} ORDER BY s."id" DESC LIMIT ?`,
        [workspaceId, `${words.join(" & ")}${isPrefix ? ":*" : ""}`, ids.above, ids.below, ...filters.values, limit],
      );
    },
  };
}
