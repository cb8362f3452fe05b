import { fileURLToPath } from "node:url";
import { Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler, sql } from "kysely";
import { isNumber, type Json } from "../../../core/json/value";
import { Refusal } from "../../../core/refusal";
import type { Column, Dialect, Kind } from "../dialect";
import { evaluateAll } from "../dialect";
import { NUMBER } from "../values";
import { sqliteCatalog } from "./sqlite-catalog";
import { ProcessDriver } from "./sqlite-driver";

// A SQLite column can hold any type, so a cell starts with its value's own: i, r, t or b.

/** By SQLite's rules of affinity, in their order. A NUMERIC column also takes text, such as dates. */
const KINDS: [Kind, RegExp][] = [
  ["integer", /INT/i],
  ["text", /CHAR|CLOB|TEXT/i],
  ["binary", /BLOB/i],
  ["decimal", /REAL|FLOA|DOUB/i],
];

const fitsInt64 = (text: string) => /^-?\d+$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text);

function numberCell(text: string): string {
  const whole = text.replace(/\.0+$/, "");
  return fitsInt64(whole) ? `i${BigInt(whole)}` : `r${text}`;
}

function encode(text: string, { kind, type }: Column, value: Json): string {
  if (kind === "text") return `t${text}`;
  if (kind === "binary") return `b${text}`;
  if (kind === "decimal") return `r${text}`;
  if (typeof value === "boolean") return `i${Number(value)}`;
  // Only a column with no type at all leaves digits as text.
  return NUMBER.test(text) && (isNumber(value) || type !== "") ? numberCell(text) : `t${text}`;
}

function bind(cell: string) {
  const text = cell.slice(1);
  if (cell.startsWith("b")) return sql`${Buffer.from(text.slice(2), "hex")}`;
  return sql`${cell.startsWith("i") ? BigInt(text) : cell.startsWith("r") ? Number(text) : text}`;
}

export function sqlite(url: string, root: string): Dialect {
  if (!url.startsWith("file:/")) {
    throw new Refusal("unavailable", "A SQLite target needs an absolute path, as in file:/var/lib/billing.db.");
  }
  const driver = new ProcessDriver(root, url.startsWith("file://") ? fileURLToPath(url) : url.slice("file:".length));
  const read: Dialect["read"] = (
    value,
  ) => sql`CASE typeof(${value}) WHEN 'integer' THEN 'i' || ${value} WHEN 'real' THEN 'r' || quote(${value})
    WHEN 'text' THEN 't' || ${value} WHEN 'blob' THEN 'b\\x' || lower(hex(${value})) END`;

  return {
    db: new Kysely({
      dialect: {
        createDriver: () => driver,
        createAdapter: () => new SqliteAdapter(),
        createQueryCompiler: () => new SqliteQueryCompiler(),
        createIntrospector: (db) => new SqliteIntrospector(db),
      },
    }),
    begin: {
      read: ["PRAGMA query_only = ON", "BEGIN"],
      write: ["PRAGMA query_only = OFF", "PRAGMA synchronous = FULL", "PRAGMA foreign_keys = ON", "BEGIN IMMEDIATE"],
    },
    forUpdate: "",
    overriding: "",
    orAbort: "OR ABORT",
    now: "strftime('%Y-%m-%dT%H:%M:%fZ', 'now')",
    longText: "text",
    hasReturning: true,
    typesByElse: false,

    async columnsOf(db, table) {
      const { rows } = await sql<{
        name: string;
        type: string;
        pk: number;
        hidden: number;
      }>`SELECT name, type, pk, hidden FROM pragma_table_xinfo(${table})`.execute(db);
      return rows.map(({ name, type, pk, hidden }) => ({
        name,
        type,
        kind: KINDS.find(([, pattern]) => pattern.test(type))?.[0] ?? "other",
        keyPosition: pk,
        mayBeReferenced: true,
        generated: hidden > 0,
        volatile: hidden > 0,
      }));
    },
    ...sqliteCatalog,

    read,
    bind,
    encode,
    async cast(db, cells, column) {
      const reals = cells.filter((cell) => cell.startsWith("r"));
      if (reals.some((cell) => !Number.isFinite(Number(cell.slice(1))) || column.kind === "integer")) return [];
      const printed = (
        await evaluateAll(
          db,
          reals.map((cell) => sql`'r' || quote(${bind(cell)})`),
        )
      ).values();
      return cells.map((cell) => {
        if (!cell.startsWith("r")) return cell;
        const [real, asReal = null] = [Number(cell.slice(1)), printed.next().value];
        return column.kind === "other" && column.type !== "" && Number.isSafeInteger(real) ? `i${real}` : asReal;
      });
    },
    decode(cell, { type }) {
      const text = cell.slice(1);
      if (/^BOOL/i.test(type) && (cell === "i0" || cell === "i1")) return ["boolean", String(cell === "i1")];
      if (cell.startsWith("r")) return ["decimal", String(Number(text))];
      return [cell.startsWith("i") ? "integer" : cell.startsWith("t") && /^JSON/i.test(type) ? "json" : "text", text];
    },
    parameter: (value) =>
      isNumber(value) ? bind(numberCell(String(value))) : sql`${typeof value === "boolean" ? BigInt(value) : value}`,

    faultOf({ code }) {
      if (/^SQLITE_(BUSY|LOCKED)/.test(String(code))) return "busy";
      if (!/^SQLITE_/.test(String(code)) || /CANTOPEN|IOERR|FULL|READONLY|NOTADB/.test(String(code))) {
        return "unreachable";
      }
      return /_(PRIMARYKEY|UNIQUE)$/.test(String(code)) ? "duplicate" : "refused";
    },
  };
}
