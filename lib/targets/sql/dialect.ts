import type { Kysely, RawBuilder } from "kysely";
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
  /** Computed from other columns, so it can never be written. */
  generated: boolean;
  /** The database gives it a new value whenever the row is updated. */
  volatile: boolean;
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

/** All that differs between databases. Rows from any query come back as exact JSON. */
export interface Dialect {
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
  /** No columns when there is no such table. */
  columnsOf(db: Db, table: string): Promise<Column[]>;
  /** Tables whose rows change when one of this table's is deleted. */
  cascadesOf(db: Db, table: string): Promise<string[]>;
  /** SQL for a value as a cell. */
  read(value: Sql, column: Column): Sql;
  /** SQL for a cell as a value. */
  bind(cell: string, column: Column): Sql;
  /** A caller's value, already written as text for this kind of column, as a cell to compare with. */
  encode(text: string, column: Column, value: Json): string;
  /** What the column would hold if it were given this cell. */
  cast(db: Db, cell: string, column: Column): Promise<Cell>;
  /** The kind and the plain text of a cell, for showing it. */
  decode(cell: string, column: Column): [Kind, string];
  /** A value as a parameter of a query that an Admin wrote. */
  parameter(value: Exclude<Json, Json[] | JsonObject>): Sql;
  faultOf(error: Error & { code?: unknown; errno?: unknown; sqlState?: unknown }): Fault;
}
