import type { Sql } from "@prisma/client/runtime/client";
import type { Insert, SqlValue } from "../database";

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
  buckets: string[];
  /** How many proposals those hold. */
  total: number;
  columns: Record<string, string | number>;
  ids: { above: number; below: number };
  limit: number;
}

/** Each database's own full-text index. Prisma has no model for either. */
export interface SearchDialect {
  insert: Insert;
  rowOf(workspaceId: number, entry: SearchEntry): SqlValue[];
  /** Whether a column is among some texts, in the form that takes its index. */
  among(list: Sql): Sql;
  /** Whether an entry's `words` match, without the index. */
  holds(query: SearchQuery): Sql;
  /** Picks the entry of proposal `found.id`. */
  entryOf(workspaceId: number): Sql;
  /** The `id` and `words` of as many of the newest entries as take a few milliseconds to read. */
  latest(query: SearchQuery): Sql;
  /** The `id` of each match in the index, newest first. */
  indexed(query: SearchQuery): Sql;
}
