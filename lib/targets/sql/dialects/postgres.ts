import { Kysely, PostgresDialect, sql } from "kysely";
import pg from "pg";
import { SECOND } from "../../../core/time";
import type { Sql } from "../dialect";
import {
  CONNECT_TIMEOUT_SECONDS,
  CONNECTIONS,
  type Column,
  type Dialect,
  evaluateAll,
  type Kind,
  LOCK_TIMEOUT_SECONDS,
  STATEMENT_TIMEOUT_SECONDS,
} from "../dialect";
import { toJson } from "../values";
import { oidOf, postgresCatalog } from "./postgres-catalog";

const {
  INT2,
  INT4,
  INT8,
  NUMERIC,
  FLOAT4,
  FLOAT8,
  BOOL,
  JSON: JSON_TYPE,
  JSONB,
  BYTEA,
  TEXT,
  VARCHAR,
  BPCHAR,
} = pg.types.builtins;
const KINDS: [Kind, number[]][] = [
  ["integer", [INT2, INT4, INT8]],
  ["decimal", [NUMERIC, FLOAT4, FLOAT8]],
  ["boolean", [BOOL]],
  ["json", [JSON_TYPE, JSONB]],
  ["binary", [BYTEA]],
  ["text", [TEXT, VARCHAR, BPCHAR]],
];
const kindOf = (type: number) => KINDS.find(([, types]) => types.includes(type))?.[0] ?? "other";

/** Set for each transaction rather than each session, so that they hold behind a pooler. They fix how values print. */
const SETTINGS = Object.entries({
  TimeZone: "UTC",
  DateStyle: "ISO, YMD",
  IntervalStyle: "postgres",
  extra_float_digits: "3",
  bytea_output: "hex",
  lock_timeout: `${LOCK_TIMEOUT_SECONDS}s`,
  statement_timeout: `${STATEMENT_TIMEOUT_SECONDS}s`,
  idle_in_transaction_session_timeout: `${STATEMENT_TIMEOUT_SECONDS}s`,
})
  .map(([name, value]) => `SET LOCAL ${name} = '${value}'`)
  .join("; ");

/** CAST cuts text that is too long, and drops a time's offset, where a write would refuse or a person would convert. */
function heldBy({ type, kind }: Column, cell: string): Sql {
  const hasNoZone = /^timestamp.* without time zone$/.test(type);
  const held = sql`CAST(${hasNoZone ? sql`CAST(${cell} AS timestamptz)` : cell} AS ${sql.raw(type)})`;
  if (kind === "text") return sql`CASE WHEN rtrim(${held}) = rtrim(${cell}) THEN ${held}::text END`;
  if (!/^character.*\[\]$/.test(type)) return sql`${held}::text`;
  return sql`CASE WHEN ${held}::bpchar[] = CAST(${cell} AS bpchar[]) THEN ${held}::text END`;
}

export function postgres(connectionString: string): Dialect {
  // The pool would read a malformed address only later, and throw an error that quotes it.
  new pg.Client({ connectionString });
  const pool = new pg.Pool({
    connectionString,
    max: CONNECTIONS,
    connectionTimeoutMillis: CONNECT_TIMEOUT_SECONDS * SECOND,
    query_timeout: (STATEMENT_TIMEOUT_SECONDS + CONNECT_TIMEOUT_SECONDS) * SECOND,
    types: { getTypeParser: (type: number) => (text: string) => toJson(kindOf(type), text) },
  });
  // A broken connection also fails its next query, which is where it is dealt with.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));

  return {
    db: new Kysely({ dialect: new PostgresDialect({ pool }) }),
    begin: {
      read: [`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${SETTINGS}`],
      write: [`BEGIN ISOLATION LEVEL READ COMMITTED; ${SETTINGS}`],
    },
    forUpdate: "FOR UPDATE",
    overriding: "OVERRIDING SYSTEM VALUE",
    orAbort: "",
    now: "CURRENT_TIMESTAMP",
    longText: "text",
    hasReturning: true,
    typesByElse: true,

    async columnsOf(db, table) {
      const { rows } = await sql<Omit<Column, "kind" | "volatile" | "mayBeReferenced"> & { base: number }>`
        SELECT a.attname AS name, format_type(a.atttypid, a.atttypmod) AS type, a.attgenerated <> '' AS generated,
          COALESCE(NULLIF(t.typbasetype, 0), t.oid)::bigint AS base, COALESCE(array_position(k.conkey, a.attnum), 0) AS "keyPosition"
        FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
        LEFT JOIN pg_constraint k ON k.conrelid = a.attrelid AND k.contype = 'p'
        WHERE a.attrelid = ${oidOf(table)} AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum`.execute(db);
      return rows.map(({ base, ...column }) => ({
        ...column,
        kind: kindOf(base),
        volatile: column.generated,
        mayBeReferenced: true,
      }));
    },
    ...postgresCatalog,

    read: (value) => sql`(${value})::text`,
    bind: (cell) => sql`${cell}`,
    encode: (text) => text,
    cast: (db, cells, column) =>
      evaluateAll(
        db,
        cells.map((cell) => heldBy(column, cell)),
      ),
    decode: (cell, column) => [column.kind, cell],
    parameter: (value) => sql`${value === null ? null : String(value)}`,

    faultOf(error) {
      if (!(error instanceof pg.DatabaseError) || /^(08|25006|28|3D|53|57P|58)/.test(error.code ?? "")) {
        return "unreachable";
      }
      if (/^(40|55P03|57014)/.test(error.code ?? "")) return "busy";
      return error.code === "23505" ? "duplicate" : "refused";
    },
  };
}
