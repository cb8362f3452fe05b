import { integerBetween, optional } from "../core/fields";
import type { Prisma } from "./database";
import { sendableTime } from "./database";

export const positiveInt = integerBetween(1, 2 ** 31 - 1);
export const pageCursor = optional(positiveInt);

/** Makes a page from a query for one row more than `limit`. */
export function page<Item>(items: Item[], limit: number, keyOf: (item: Item) => number | string) {
  const last = items.length > limit ? items[limit - 1] : undefined;
  return { items: items.slice(0, limit), next_cursor: last === undefined ? null : String(keyOf(last)) };
}

export function between({ from, to }: { from?: number | undefined; to?: number | undefined }): Prisma.DateTimeFilter {
  return { ...(from !== undefined && { gte: sendableTime(from) }), ...(to !== undefined && { lte: sendableTime(to) }) };
}
