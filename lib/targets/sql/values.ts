import { parseJson } from "../../core/json/parse";
import { stringifyJson } from "../../core/json/stringify";
import { isNumber, type Json, numberAsWritten } from "../../core/json/value";
import { Refusal, refuseField } from "../../core/refusal";
import type { Cell, Column, Dialect, Kind } from "./dialect";

export const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d{1,3})?$/i;

/** Binary is written as PostgreSQL writes it, on every database. */
export const binaryText = (bytes: Uint8Array) => `\\x${Buffer.from(bytes).toString("hex")}`;

/** A cell as the card and the API show it, digit for digit. */
export function toJson(kind: Kind, text: string): Json {
  if ((kind === "integer" || kind === "decimal") && NUMBER.test(text)) return numberAsWritten(text);
  if (kind === "boolean") return text === "true" || text === "t";
  if (kind !== "json") return text;
  try {
    return parseJson(text);
  } catch (error) {
    // A json column may hold repeated keys, which only its text can show.
    if (error instanceof Refusal) return text;
    throw error;
  }
}

export function shown(dialect: Dialect, cell: Cell, column: Column): Json {
  return cell === null ? null : toJson(...dialect.decode(cell, column));
}

/** A value as a cell of this column. MySQL would read "abc" as 0, so numbers are checked here for all. */
export function toCell(dialect: Dialect, value: Json, column: Column, field: string): Cell {
  if (value === null) return null;
  const refuse = (needs: string) => refuseField(field, `Column ${column.name} needs ${needs}.`);
  let text = typeof value === "string" ? value : stringifyJson(value);
  if (/[\0\p{Cs}]/u.test(text)) throw refuse("text without NUL or half an emoji");

  if (column.kind === "integer" || column.kind === "decimal") {
    if (typeof value === "boolean") text = String(Number(value));
    if (column.kind === "integer") text = text.replace(/\.0+$/, "");
    if (!(column.kind === "integer" ? /^-?(0|[1-9]\d*)$/ : NUMBER).test(text)) {
      throw refuse(column.kind === "integer" ? "a whole number" : "a number");
    }
  } else if (column.kind === "binary") {
    if (isNumber(value)) throw refuse("text, or bytes in hex after \\x");
    text = /^\\x([0-9a-f]{2})*$/i.test(text) ? text.toLowerCase() : binaryText(Buffer.from(text));
  }
  return dialect.encode(text, column, value);
}
