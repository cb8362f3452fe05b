import { Refusal } from "../../core/refusal";
import type { Provider, SqlValue } from "../database";

/** Some rows of one table. Times are milliseconds, so either database reads what the other wrote. */
export interface Chunk {
  table: string;
  columns: string[];
  rows: SqlValue[][];
}

const CHUNK_LENGTH = 500_000;

/** Cuts by length, since one row may be megabytes. */
export function* chunksOf(table: string, columns: string[], all: Iterable<SqlValue[]>): Generator<Chunk> {
  let [rows, length]: [SqlValue[][], number] = [[], 0];
  for (const row of all) {
    rows.push(row);
    for (const value of row) length += String(value).length;
    if (length < CHUNK_LENGTH) continue;
    yield { table, columns, rows };
    [rows, length] = [[], 0];
  }
  if (rows.length > 0) yield { table, columns, rows };
}

/** A whole database on one connection, below Prisma: it may be of another format than today's models. */
export interface RawDatabase {
  provider: Provider;
  /** Refuses if a server has it open. Call it outside a transaction. */
  requireUnused(): Promise<void>;
  /** One transaction that sees a single moment, while others go on writing. */
  reading<Result>(work: () => Promise<Result>): Promise<Result>;
  /** One transaction in which nobody else changes the schema. No foreign key is left broken, or the work is undone. */
  changing<Result>(work: () => Promise<Result>): Promise<Result>;
  execute(script: string): Promise<void>;
  select<Row>(statement: string): Promise<Row[]>;
  /** All of them. A PostgreSQL database may be shared with another program. */
  tables(): Promise<string[]>;
  /** Those that are known to be Countersign's. */
  markedTables(): Promise<string[]>;
  mark(tables: string[]): Promise<void>;
  drop(tables: string[]): Promise<void>;
  read(table: string): AsyncGenerator<Chunk>;
  load(chunks: AsyncIterable<Chunk>): Promise<void>;
  /** Turns the database's own errors into refusals that say what to do. */
  explain(error: unknown): unknown;
  close(): Promise<void>;
}

/** Names come from a file, and go into SQL. */
export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function serverIsRunning(): Refusal {
  return new Refusal("conflict", "A server has this database open. Stop every node first.");
}
