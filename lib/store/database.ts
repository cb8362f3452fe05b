import type { Prisma } from "./generated/sqlite/client";

export type * as Row from "./generated/sqlite/browser";
export type { Prisma };

export type Provider = "sqlite" | "postgresql";

/** Both clients come from the same models, so one's types stand for both. */
export type Db = Prisma.TransactionClient;

export type SqlValue = string | number | null;

/** An INSERT, cut where its rows go. */
export interface Insert {
  into: string;
  row: string;
  onConflict: string;
}

/** All that differs between SQLite and PostgreSQL. */
export interface Database {
  provider: Provider;
  /** Sees only what is committed. Never write through it. */
  read: Db;
  transaction<Result>(work: (db: Db) => Promise<Result>): Promise<Result>;
  /** Plain SQL with `?` placeholders, for hot-path queries. */
  query<Result>(db: Db, statement: string, values: SqlValue[]): Promise<Result[]>;
  insert(db: Db, statement: Insert, rows: SqlValue[][]): Promise<void>;
  /** SQL for the texts of one JSON list, as rows with a column `value`. */
  listSql: string;
  /** A time as a parameter of raw SQL. */
  time(instant: number): SqlValue;
  /** SQL that reads a column or an expression of time as milliseconds. */
  millisecondsSql(time: string): string;
  /** SQL for the time that all nodes agree on; NULL where there is only one machine. */
  clockSql: string;
  /** SQL, for a workspace's row, that tells other nodes about its new events once they are committed. */
  notifySql: string;
  listen(onEvents: (workspaceId: number) => void): void;
  close(): Promise<void>;
}

export const TRANSACTION_LIMITS = { maxWait: 10_000, timeout: 120_000 };

/** SQL for the database's format. */
export const FORMAT_SQL = `(SELECT MAX("version") FROM "Migration")`;

const [EARLIEST, LATEST] = [Date.parse("0001-01-01T00:00:00Z"), Date.parse("9999-12-31T23:59:59Z")];

/** The nearest time that PostgreSQL can be sent. Nothing stored lies outside these, so no comparison changes. */
export function sendableTime(instant: number): Date {
  return new Date(Math.min(LATEST, Math.max(EARLIEST, instant)));
}
