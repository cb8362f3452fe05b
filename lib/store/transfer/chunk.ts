import { Refusal } from "../../core/refusal";
import type { SqlValue } from "../database";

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

/** A whole database, below Prisma: a backup may be of an older format than today's models. */
export interface RawDatabase {
  /** How many migrations it has had; 0 when it is empty. */
  format(): Promise<number>;
  /** Refuses if a server has it open. */
  requireUnused(): Promise<void>;
  /** Every row as of one moment, while others go on writing. */
  read(): AsyncGenerator<Chunk>;
  /** Replaces everything, in one transaction. */
  replace(format: number, chunks: AsyncIterable<Chunk> | Iterable<Chunk>): Promise<void>;
  close(): Promise<void>;
}

/** The search index is left out, and is built again from the log. */
const NOT_COPIED = /^(Search|Migration$|sqlite_)/;
/** Others refer to these, in this order. */
const FIRST = ["Installation", "User", "Workspace", "Member"];

export function inCopyOrder(tables: string[]): string[] {
  return [...FIRST, ...tables.filter((table) => !FIRST.includes(table) && !NOT_COPIED.test(table)).sort()];
}

/** Names come from a file, and go into SQL. */
export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function serverIsRunning(): Refusal {
  return new Refusal("conflict", "A server has this database open. Stop every node first.");
}
