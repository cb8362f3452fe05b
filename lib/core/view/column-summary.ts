import Big from "big.js";
import { stringifyJson } from "../json/stringify";
import type { Json, JsonObject } from "../json/value";
import { fieldOf, isNumber } from "../json/value";
import { isIdField, isUnitField } from "../text";

/** A number stands out at this many times the middle one. */
const FAR = 3;
/** Another value stands out where this share of the rows agree. */
const USUAL = 2 / 3;

/** Undefined is a field that an action lacks. */
type Cell = Json | undefined;

export interface ColumnSummary {
  name: string;
  /** Of a column of amounts. Those in different currencies are added up apart. */
  total: string | null;
  standsOut(value: Cell): boolean;
}

const textOf = (value: Cell) => (value === undefined ? "" : stringifyJson(value));

export function amountIn(value: Cell): Big | undefined {
  const text = typeof value === "string" || isNumber(value) ? String(value) : "";
  // A leading zero marks a code, and a long exponent would take all the memory there is to add up.
  return /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d\d?)?$/i.test(text) ? new Big(text) : undefined;
}

/** What a reviewer should notice in each field of many actions, given as their fields by path. */
export function summariseActions(actions: JsonObject[]): ColumnSummary[] {
  const names = [...new Set(actions.flatMap((action) => Object.keys(action)))];
  const columnOf = (name: string) => actions.map((action) => fieldOf(action, name));
  const unitField = names.find(isUnitField);
  const units = unitField ? columnOf(unitField).map((unit) => (typeof unit === "string" ? unit : textOf(unit))) : [];

  return names.map((name) => {
    const values = columnOf(name);
    const amounts = isIdField(name) ? [] : values.flatMap((value) => amountIn(value) ?? []);
    const isAmount = amounts.length > 0 && amounts.length >= values.length / 2;
    return isAmount
      ? { name, total: totalOf(values, units), standsOut: farFromMiddle(amounts) }
      : { name, total: null, standsOut: unlikeMost(values) };
  });
}

function totalOf(values: Cell[], units: string[]): string {
  const totals = new Map<string, Big>();
  for (const [index, value] of values.entries()) {
    const [amount, unit = ""] = [amountIn(value), units[index]];
    if (amount) totals.set(unit, amount.plus(totals.get(unit) ?? 0));
  }
  return [...totals].map(([unit, total]) => `${total.toFixed()} ${unit}`.trim()).join(" + ");
}

function farFromMiddle(amounts: Big[]): ColumnSummary["standsOut"] {
  const middle = amounts.toSorted((a, b) => a.cmp(b))[Math.floor((amounts.length - 1) / 2)] ?? new Big(0);
  return (value) => {
    const amount = amountIn(value);
    return !amount || amount.times(middle).lt(0) || amount.abs().gt(middle.abs().times(FAR));
  };
}

function unlikeMost(values: Cell[]): ColumnSummary["standsOut"] {
  const counts = new Map<string, number>();
  for (const text of values.map(textOf)) counts.set(text, (counts.get(text) ?? 0) + 1);
  const usual = [...counts].find(([, count]) => count >= USUAL * values.length)?.[0];
  return (value) => usual !== undefined && textOf(value) !== usual;
}
