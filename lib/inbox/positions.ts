import type { Prisma } from "../store/database";
import { between } from "../store/paging";
import type { Store } from "../store/store";

const NO_LIMIT = 2 ** 31 - 1;
/** How many pages' worth of positions one pass reads, over all its buckets. */
const PAGES_A_PASS = 4;

export type Order = "newest" | "oldest" | "expiry";

/** Where a proposal stands in an order. `expiresAt` is 0 unless the order is by expiry. */
export interface Position {
  id: number;
  expiresAt: number;
}

export interface Window {
  workspaceId: number;
  buckets: string[];
  /** How many proposals those hold. */
  total: number;
  order: Order;
  /** Only numbers strictly between these. */
  ids: { above: number; below: number };
  /** By expiry, only what comes after this. */
  after: Position;
  limit: number;
}

export function inOrder(order: Order) {
  return (a: Position, b: Position) => (order === "newest" ? b.id - a.id : a.expiresAt - b.expiresAt || a.id - b.id);
}

const ORDER_SQL: Record<Order, string> = { newest: `"id" DESC`, oldest: `"id"`, expiry: `"expiresAt", "id"` };

/**
 * The first few positions on each bucket, from its index alone. The bucket is bounded by a range and named in the
 * order, or PostgreSQL would walk the whole workspace by number in search of a rare one. The index by number serves
 * only queries that repeat its `<> ''`, or PostgreSQL would sort whole buckets from it by expiry.
 */
async function firstOnEach(store: Store, { workspaceId, buckets, order, ids, after, limit }: Window) {
  const isByExpiry = order === "expiry";
  const position = `"id" || ' ' || ${isByExpiry ? store.millisecondsSql('"expiresAt"') : "0"}`;
  const range = isByExpiry
    ? `("bucket", "expiresAt", "id") > (wanted.value, ?, ?) AND "bucket" <= wanted.value AND ("id" > ? AND "id" < ?) IS TRUE`
    : `("bucket", "id") > (wanted.value, ?) AND ("bucket", "id") < (wanted.value, ?) AND "bucket" <> ''`;
  const rows = await store.query<{ bucket: string; positions: string | null }>(
    store.read,
    `SELECT wanted.value AS "bucket", (
       SELECT string_agg("position", ',') FROM (
         SELECT ${position} AS "position" FROM "Proposal" WHERE "workspaceId" = ? AND ${range}
         ORDER BY "bucket"${order === "newest" ? " DESC" : ""}, ${ORDER_SQL[order]} LIMIT ?
       ) AS found
     ) AS "positions" FROM (${store.listSql}) AS wanted`,
    [
      workspaceId,
      ...(isByExpiry ? [store.time(after.expiresAt), after.id] : []),
      ids.above,
      ids.below,
      limit,
      JSON.stringify(buckets),
    ],
  );
  return rows.flatMap(({ bucket, positions }) =>
    (positions?.split(",") ?? []).map((text) => {
      const [id, expiresAt] = text.split(" ");
      return { bucket, id: Number(id), expiresAt: Number(expiresAt) };
    }),
  );
}

/** Reads a little of every bucket, then more of those whose every position so far has reached the page. */
export async function mergeBuckets(store: Store, window: Window): Promise<Position[]> {
  const { order, limit } = window;
  let page: Awaited<ReturnType<typeof firstOnEach>> = [];
  for (let { buckets } = window; buckets.length > 0; ) {
    const depth = Math.min(limit, Math.ceil((PAGES_A_PASS * limit) / buckets.length));
    const read = await firstOnEach(store, { ...window, buckets, limit: depth });
    page = [...page.filter(({ bucket }) => !buckets.includes(bucket)), ...read].sort(inOrder(order)).slice(0, limit);

    const counts = new Map<string, number>();
    for (const { bucket } of page) counts.set(bucket, (counts.get(bucket) ?? 0) + 1);
    buckets = depth < limit ? buckets.filter((bucket) => counts.get(bucket) === depth) : [];
  }
  return page;
}

export type Columns = { id?: number; record?: string; key?: string; tenant?: string };

/** For a filter that has an index of its own, and leaves few enough proposals to check each one's bucket. */
export async function findByColumns(store: Store, window: Window, columns: Columns): Promise<Position[]> {
  const { workspaceId, buckets, order, ids, after, limit } = window;
  const isByExpiry = order === "expiry";
  return store.query<Position>(
    store.read,
    `SELECT "id", ${isByExpiry ? store.millisecondsSql('"expiresAt"') : "0"} AS "expiresAt" FROM "Proposal"
     WHERE "workspaceId" = ? ${Object.keys(columns)
       .map((column) => `AND "${column}" = ?`)
       .join(" ")}
       AND "id" + 0 > ? AND "id" + 0 < ? AND "bucket" || '' IN (${store.listSql}) ${isByExpiry ? `AND ("expiresAt", "id") > (?, ?)` : ""}
     ORDER BY ${ORDER_SQL[order]} LIMIT ?`,
    [
      workspaceId,
      ...Object.values(columns),
      ids.above,
      ids.below,
      JSON.stringify(buckets),
      ...(isByExpiry ? [store.time(after.expiresAt), after.id] : []),
      limit,
    ],
  );
}

/** Numbers rise with time, so a range of dates is a range of numbers. */
export async function idsBetween(
  store: Store,
  workspaceId: number,
  { from, to }: { from?: number | undefined; to?: number | undefined },
): Promise<Window["ids"]> {
  const nearest = async (createdAt: Prisma.DateTimeFilter, order: Prisma.SortOrder) =>
    (
      await store.read.proposal.findFirst({
        where: { workspaceId, createdAt },
        orderBy: [{ createdAt: order }, { id: order }],
        select: { id: true },
      })
    )?.id;
  return {
    above: from === undefined ? 0 : ((await nearest(between({ from }), "asc")) ?? NO_LIMIT) - 1,
    below: to === undefined ? NO_LIMIT : ((await nearest(between({ to }), "desc")) ?? 0) + 1,
  };
}
