import Big from "big.js";
import type { RowChange } from "../envelope/changes";
import { sameJson, stringifyJson } from "../json/stringify";
import type { Json } from "../json/value";
import { fieldOf, isNumber } from "../json/value";
import { isIdField } from "../text";
import { amountIn } from "./column-summary";
import { columnsOf } from "./rows";

const MOST_LISTED = 3;

export interface ColumnChanges {
  column: string;
  /** The commonest changes, each with how many rows have it. */
  commonest: { before: Json | undefined; after: Json | undefined; count: number }[];
  distinct: number;
  /** How much the column's sum moves, where it holds only amounts. */
  net: string | null;
}

/** What a large diff does to each column that it changes. */
export function columnChangesOf(rows: RowChange[]): ColumnChanges[] {
  return columnsOf(rows).changed.flatMap((column) => {
    const changes = new Map<string, ColumnChanges["commonest"][number]>();
    let net: Big | undefined = isIdField(column) ? undefined : new Big(0);
    for (const row of rows) {
      const [before, after] = [fieldOf(row.before, column), fieldOf(row.after, column)];
      // A value that the database gives later is not known.
      if (sameJson(before, after) || (row.after && after === undefined)) continue;
      const key = [before, after].map((value) => (value === undefined ? "" : stringifyJson(value))).join(" ");
      changes.set(key, { before, after, count: (changes.get(key)?.count ?? 0) + 1 });
      const [from, to] = [before, after].map((value) =>
        value === undefined || value === null ? new Big(0) : isNumber(value) ? amountIn(value) : undefined,
      );
      net = from && to && net?.plus(to).minus(from);
    }
    const commonest = [...changes.values()].sort((a, b) => b.count - a.count).slice(0, MOST_LISTED);
    return changes.size > 0
      ? { column, commonest, distinct: changes.size, net: net ? `${net.gt(0) ? "+" : ""}${net.toFixed()}` : null }
      : [];
  });
}
