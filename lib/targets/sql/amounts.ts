import Big from "big.js";
import type { Json } from "../../core/json/value";
import { isNumber, numberAsWritten } from "../../core/json/value";
import type { RefusalCode } from "../../core/refusal";
import { refuseField } from "../../core/refusal";
import type { Cell, Cells, Column } from "./dialect";
import type { Amount, PlannedRow, Step } from "./plan";
import { targetOf } from "./plan";
import type { Table } from "./table";
import { NUMBER } from "./values";

const placesIn = (text: string) => /\.(\d+)$/.exec(text)?.[1]?.length ?? 0;

/** The amount for a column, with the places that the column keeps. One that it would round is refused. */
export async function amountFor(table: Table, name: string, value: Json, field: string): Promise<string> {
  const text = typeof value === "string" || isNumber(value) ? String(value) : "";
  if (!NUMBER.test(text)) throw refuseField(field, `Column ${name} needs a number to add.`);
  const size = new Big(text).abs();
  const held = textOf(table, await table.cast(numberAsWritten(size.toFixed()), name, field), table.column(name));
  if (held === null || !size.eq(held)) throw refuseField(field, `Column ${name} cannot hold this amount exactly.`);
  return text.startsWith("-") ? negated(held) : held;
}

export function negated(amount: string): string {
  return amount.startsWith("-") ? amount.slice(1) : `-${amount}`;
}

function textOf({ session }: Table, cell: Cell | undefined, column: Column): string | null {
  const text = cell ? session.dialect.decode(cell, column)[1] : "";
  return NUMBER.test(text) ? text : null;
}

/** What a row's column would come to. Null if it holds no number, or the result is out of bounds. */
export function sumIn(table: Table, row: Cells, name: string, { by, min, max }: Amount): string | null {
  const held = textOf(table, row[name], table.column(name));
  if (held === null) return null;
  const sum = new Big(held).plus(by);
  if ((min !== undefined && sum.lt(min)) || (max !== undefined && sum.gt(max))) return null;
  // An amount that is kept as text keeps its places.
  return sum.toFixed(Math.max(placesIn(held), placesIn(by), placesIn(sum.toFixed())));
}

/** For each row, the cells that the amounts would leave in it. */
export async function sumsFor(
  table: Table,
  amounts: Step["amounts"],
  rows: Cells[],
  code: RefusalCode,
): Promise<Cells[]> {
  const sums = rows.map((): Cells => ({}));
  for (const [name, amount] of Object.entries(amounts)) {
    const values = rows.map((row) => {
      const sum = sumIn(table, row, name, amount);
      if (sum !== null) return numberAsWritten(sum);
      const bounds = [amount.min && `at least ${amount.min}`, amount.max && `at most ${amount.max}`].filter(Boolean);
      const needs = bounds.length > 0 ? `, and come to ${bounds.join(" and ")}` : "";
      throw refuseField("action", `Column ${name} of ${table.name} must hold a number${needs}.`, code);
    });
    for (const [index, cell] of (await table.castAll(values, name, "action")).entries()) {
      const held = textOf(table, cell, table.column(name));
      if (held === null || !new Big(held).eq(String(values[index]))) {
        throw refuseField("action", `Column ${name} of ${table.name} cannot hold the result exactly.`, code);
      }
      Object.assign(sums[index] ?? {}, { [name]: cell });
    }
  }
  return sums;
}

/** Rows with what the amounts would make of them as they were read. */
export async function withSums(
  table: Table,
  amounts: Step["amounts"],
  rows: PlannedRow[],
  code: RefusalCode,
): Promise<PlannedRow[]> {
  if (Object.keys(amounts).length === 0) return rows;
  const sums = await sumsFor(table, amounts, rows.map(targetOf), code);
  return rows.map((row, index) => ({ ...row, sums: sums[index] ?? {} }));
}
