import { type Kysely, type RawBuilder, sql } from "kysely";
import type { Json, JsonObject } from "../../core/json/value";

/** A stored value, as text that its database reads back as the very same value. */
export type Cell = string | null;
export type Cells = Record<string, Cell>;

export type Kind = "integer" | "decimal" | "boolean" | "text" | "json" | "binary" | "other";

export interface Column {
  name: string;
  /** As the database spells it. */
  type: string;
  kind: Kind;
  /** Its place in the primary key, from 1; 0 when it is no part of it. */
  keyPosition: number;
  /** False only where no foreign key can refer to it, which spares a slow question. */
  mayBeReferenced: boolean;
  /** Computed from other columns, so it can never be written. */
  generated: boolean;
  /** The database gives it a new value whenever the row is updated. */
  volatile: boolean;
}

export type Operation = "insert" | "update" | "delete";

/** One by which rows of `table` refer to another table's. */
export interface ForeignKey {
  table: string;
  columns: string[];
  /** The parent's columns, in step with those; none for its primary key. */
  references: string[];
  onDelete: "delete" | "null" | "nothing";
  /** Updating the parent's columns changes the rows that refer to them. */
  followsUpdates: boolean;
  /** False if what it does to a row is not known, or this user could not read, lock and restore the rows. */
  canFollow: boolean;
}

export type Db = Kysely<unknown>;
export type Sql = RawBuilder<unknown>;

export const STATEMENT_TIMEOUT_SECONDS = 30;
export const LOCK_TIMEOUT_SECONDS = 3;
export const CONNECT_TIMEOUT_SECONDS = 5;
export const CONNECTIONS = 4;

/**
 * `busy` and `unreachable` may pass. `refused` is the database's considered no, and `duplicate` one kind of it.
 */
export type Fault = "busy" | "unreachable" | "duplicate" | "refused";

/** What a database says about how its tables act on each other. */
export interface Catalog {
  identityOf(db: Db, table: string): Promise<string>;
  foreignKeysTo(db: Db, table: string): Promise<ForeignKey[]>;
  /** Whether this user's grants may keep some out of `foreignKeysTo`. */
  mayHideForeignKeys(db: Db, table: string): Promise<boolean>;
  triggersOn(db: Db, table: string, operation: Operation): Promise<string[]>;
}

/** All that differs between databases. Rows from any query come back as exact JSON. */
export interface Dialect extends Catalog {
  db: Db;
  begin: { read: string[]; write: string[] };
  /** Appended to a SELECT to lock its rows. */
  forUpdate: string;
  /** Lets an INSERT give back a value that the database would generate. */
  overriding: string;
  /** Follows INSERT and UPDATE, so that a conflict is an error whatever the table says. */
  orAbort: string;
  now: string;
  longText: string;
  hasReturning: boolean;
  /** A CASE of parameters has no type, unless it ends in `ELSE column`. */
  typesByElse: boolean;
  /** No columns when there is no such table. */
  columnsOf(db: Db, table: string): Promise<Column[]>;
  /** SQL for a value as a cell. */
  read(value: Sql, column: Column): Sql;
  /** SQL for a cell as a value. */
  bind(cell: string, column: Column): Sql;
  /** A caller's value, already written as text for this kind of column, as a cell to compare with. */
  encode(text: string, column: Column, value: Json): string;
  /** What the column would hold if it were given each of these cells. Null for one that does not fit. */
  cast(db: Db, cells: string[], column: Column): Promise<Cell[]>;
  /** The kind and the plain text of a cell, for showing it. */
  decode(cell: string, column: Column): [Kind, string];
  /** A value as a parameter of a query that an Admin wrote. */
  parameter(value: Exclude<Json, Json[] | JsonObject>): Sql;
  faultOf(error: Error & { code?: unknown; errno?: unknown; sqlState?: unknown }): Fault;
}

/** The values of some expressions, in one round trip. */
export async function evaluateAll(db: Db, expressions: Sql[]): Promise<Cell[]> {
  if (expressions.length === 0) return [];
  const named = expressions.map((expression, index) => sql`${expression} AS ${sql.id(`_${index}`)}`);
  const { rows } = await sql<Cells>`SELECT ${sql.join(named)}`.execute(db);
  return expressions.map((_expression, index) => rows[0]?.[`_${index}`] ?? null);
}

/** A foreign key's rules, from their names in standard SQL. */
export function rulesOf(onDelete: string, onUpdate: string): Pick<ForeignKey, "onDelete" | "followsUpdates"> {
  const acts = (rule: string) => rule !== "RESTRICT" && rule !== "NO ACTION";
  return {
    onDelete: onDelete === "CASCADE" ? "delete" : acts(onDelete) ? "null" : "nothing",
    followsUpdates: acts(onUpdate),
  };
}
