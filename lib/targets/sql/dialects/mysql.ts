import { Kysely, MysqlDialect, type MysqlPool, sql } from "kysely";
import { createPool, type TypeCast } from "mysql2";
import { isNumber } from "../../../core/json/value";
import { Refusal } from "../../../core/refusal";
import { iso, parseInstant, SECOND } from "../../../core/time";
import {
  CONNECT_TIMEOUT_SECONDS,
  CONNECTIONS,
  type Column,
  type Dialect,
  evaluateAll,
  LOCK_TIMEOUT_SECONDS,
  type Sql,
  STATEMENT_TIMEOUT_SECONDS,
} from "../dialect";
import { binaryText, NUMBER, toJson } from "../values";
import { mysqlCatalog, namedTable } from "./mysql-catalog";
import { castTypeOf, heldBy, kindOfType } from "./mysql-types";

/**
 * Strict, so that a value that does not fit is refused rather than cut. Replacing the whole mode also clears
 * NO_BACKSLASH_ESCAPES, under which the driver's escaping would not hold. The comments are for one server each.
 */
const settingsWith = (
  modes: string,
) => `SET NAMES utf8mb4, sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO${modes}',
  time_zone = '+00:00', sql_notes = 0, innodb_lock_wait_timeout = ${LOCK_TIMEOUT_SECONDS}, lock_wait_timeout = ${LOCK_TIMEOUT_SECONDS}
  /*M! , max_statement_time = ${STATEMENT_TIMEOUT_SECONDS} */ /*!80000 , max_execution_time = ${STATEMENT_TIMEOUT_SECONDS * SECOND} */`;

const BUSY = [1205, 1213, 1317, 1969, 3024];
const UNREACHABLE = [
  1040, 1044, 1045, 1049, 1053, 1130, 1203, 1226, 1290, 1698, 1820, 1836, 1862, 1927, 3118, 3955, 4150, 4151,
];
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

const exactly: TypeCast = (field) => {
  const bytes = field.buffer();
  if (bytes === null) return null;
  const text = utf8.decode(bytes);
  if (field.type === "BIT" || !bytes.equals(Buffer.from(text))) return binaryText(bytes);
  return toJson(
    /^(TINY|SHORT|LONG|LONGLONG|INT24|YEAR|FLOAT|DOUBLE|\w*DECIMAL)$/.test(field.type)
      ? "decimal"
      : field.type === "JSON"
        ? "json"
        : "text",
    text,
  );
};

function read(value: Sql, { kind, type }: Column): Sql {
  if (kind === "binary") return sql`CONCAT('\\\\x', LOWER(HEX(${value})))`;
  // Alone, a FLOAT prints only six digits, a BIT as bytes, and a ZEROFILL column with its padding.
  if (type.startsWith("float")) return sql`CAST(${value} + 0e0 AS CHAR)`;
  return kind === "integer" ? sql`CAST(${value} + 0 AS CHAR)` : sql`CAST(${value} AS CHAR)`;
}

function bind(cell: string, { kind }: Column): Sql {
  if (kind === "binary") return sql`UNHEX(${cell.slice(2)})`;
  // Compared with text, a 64-bit integer would be rounded to a double.
  return (kind === "integer" || kind === "decimal") && NUMBER.test(cell) ? sql.raw(cell) : sql`${cell}`;
}

export function mysql(url: string): Dialect {
  const pool = createPool({
    uri: url.replace(/^mariadb:/, "mysql:"),
    connectionLimit: CONNECTIONS,
    connectTimeout: CONNECT_TIMEOUT_SECONDS * SECOND,
    keepAliveInitialDelay: CONNECT_TIMEOUT_SECONDS * SECOND,
    supportBigNumbers: true,
    typeCast: exactly,
  });

  return {
    db: new Kysely({ dialect: new MysqlDialect({ pool: pool as unknown as MysqlPool }) }),
    begin: {
      // Staging refuses a zero date, but an undo must be able to put one back.
      read: [settingsWith(",NO_ZERO_DATE,NO_ZERO_IN_DATE"), "START TRANSACTION READ ONLY"],
      write: [settingsWith(""), "SET TRANSACTION ISOLATION LEVEL READ COMMITTED", "START TRANSACTION"],
    },
    forUpdate: "FOR UPDATE",
    overriding: "",
    orAbort: "",
    now: "CURRENT_TIMESTAMP(6)",
    longText: "longtext",
    hasReturning: false,
    typesByElse: false,

    async columnsOf(db, table) {
      const where = namedTable(table, "TABLE_SCHEMA", "TABLE_NAME");
      const [engines, indexed, columns] = [
        await sql<{
          engine: string | null;
        }>`SELECT ENGINE AS engine FROM information_schema.TABLES WHERE ${where}`.execute(db),
        await sql<{
          name: string;
          within: string;
        }>`SELECT COLUMN_NAME AS name, INDEX_NAME AS \`within\` FROM information_schema.STATISTICS WHERE ${where} ORDER BY SEQ_IN_INDEX`.execute(
          db,
        ),
        await sql<{ name: string; type: string; extra: string }>`
          SELECT COLUMN_NAME AS name, COLUMN_TYPE AS type, EXTRA AS extra FROM information_schema.COLUMNS WHERE ${where} ORDER BY ORDINAL_POSITION`.execute(
          db,
        ),
      ];
      if (engines.rows.some(({ engine }) => engine !== "InnoDB")) {
        throw new Refusal("unavailable", `Table ${table} is not InnoDB, so a change to it could not be rolled back.`);
      }
      return columns.rows.map(({ name, type, extra }) => ({
        name,
        type,
        kind: kindOfType(type),
        keyPosition:
          indexed.rows.filter(({ within }) => within === "PRIMARY").findIndex((key) => key.name === name) + 1,
        mayBeReferenced: indexed.rows.some((one) => one.name === name),
        generated: /(virtual|stored) generated/i.test(extra),
        volatile: /(virtual|stored) generated|on update/i.test(extra),
      }));
    },
    ...mysqlCatalog,

    read,
    bind,
    encode: (text, { type }) => (/^(datetime|timestamp)/.test(type) ? inUtc(text) : text),
    async cast(db, cells, column) {
      const type = castTypeOf(column);
      if (!type) return cells.map((cell) => heldBy(column, cell));
      const casts = await evaluateAll(
        db,
        cells.map((cell) => read(sql`CAST(${bind(cell, column)} AS ${sql.raw(type)})`, column)),
      );
      // CAST only warns about what does not fit, and answers with the nearest value that does.
      const warnings = await sql<{ Level: string }>`SHOW WARNINGS`.execute(db);
      return warnings.rows.some(({ Level }) => Level !== "Note") ? [] : casts;
    },
    decode: (cell, { kind, type }) =>
      type === "tinyint(1)" && /^[01]$/.test(cell) ? ["boolean", String(cell === "1")] : [kind, cell],
    parameter: (value) =>
      isNumber(value) && NUMBER.test(String(value))
        ? sql.raw(String(value))
        : sql`${isNumber(value) ? String(value) : value}`,

    faultOf({ errno, sqlState }) {
      if (typeof sqlState !== "string" || UNREACHABLE.includes(Number(errno))) return "unreachable";
      return BUSY.includes(Number(errno)) ? "busy" : errno === 1062 ? "duplicate" : "refused";
    },
  };
}

/** MariaDB reads no zone in a time. The session is in UTC, and the fraction is carried over as it was written. */
function inUtc(text: string): string {
  const instant = parseInstant(text);
  return instant === undefined
    ? text
    : `${iso(instant).slice(0, 19).replace("T", " ")}${/\.\d+/.exec(text)?.[0] ?? ""}`;
}
