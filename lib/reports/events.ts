import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import type { Actor } from "../core/actor";
import { eventPattern, typesNamed } from "../core/event-pattern";
import { closedObject, dateRange, optional, parseInput, text, word } from "../core/fields";
import { numberIn } from "../core/lifecycle/reference";
import { requirePermission } from "../core/permissions";
import { toAuditEvent } from "../store/chain";
import type { Prisma, Row, SqlValue } from "../store/database";
import { placeholders } from "../store/insert-rows";
import { between, page, pageCursor } from "../store/paging";
import type { Store } from "../store/store";

const SCREEN_SIZE = 100;
const STREAM_SIZE = 500;

export const eventFilters = {
  ...dateRange,
  type: optional(eventPattern),
  actor: optional(word),
  proposal: optional(text.transform(numberIn).pipe(z.number("Must be a proposal's number or handle."))),
};

export type EventFilters = z.output<z.ZodObject<typeof eventFilters>>;

/** The values that some columns may have. */
type EventWhere = Partial<Record<"tenant" | "type" | "actor" | "proposalId", SqlValue[]>>;

/** Everything but the dates. */
export function whereEvents(actor: Actor, filters: EventFilters): EventWhere {
  return {
    ...(actor.type === "agent" && actor.tenant !== null && { tenant: [actor.tenant] }),
    ...(filters.type && { type: typesNamed(filters.type) }),
    ...(filters.actor && { actor: [filters.actor] }),
    ...(filters.proposal && { proposalId: [filters.proposal] }),
  };
}

interface Selection {
  workspaceId: number;
  where: EventWhere;
  first: number;
  last: number;
}

/** Plain SQL, because an export reads millions, and Prisma's mapping would double its time. */
async function findEvents(
  store: Store,
  { workspaceId, where, first, last }: Selection,
  order: Prisma.SortOrder,
  limit: number,
): Promise<Row.Event[]> {
  const conditions = Object.entries(where).map(
    ([column, { length }]) => `AND "${column}" IN (${placeholders(length)})`,
  );
  const rows = await store.query<Row.Event>(
    store.read,
    `SELECT "workspaceId", "seq", ${store.millisecondsSql('"at"')} AS "at", "type", "actorType", "actor", "door",
       "proposalId", "tenant", "data", "format", "prev", "hash"
     FROM "Event" WHERE "workspaceId" = ? AND "seq" BETWEEN ? AND ? ${conditions.join(" ")} ORDER BY "seq" ${order} LIMIT ?`,
    [workspaceId, first, last, ...Object.values(where).flat(), limit],
  );
  for (const row of rows) row.at = new Date(row.at);
  return rows;
}

/** The range of the log that a range of dates covers, up to `head`. It is empty when `first` exceeds `last`. */
export async function rangeOf(store: Store, workspaceId: number, { from, to }: EventFilters, head: number) {
  const edge = async (at: Prisma.DateTimeFilter, order: Prisma.SortOrder) => {
    const where = { workspaceId, at };
    return (
      await store.read.event.findFirst({ where, orderBy: [{ at: order }, { seq: order }], select: { seq: true } })
    )?.seq;
  };
  return {
    first: from === undefined ? 1 : ((await edge(between({ from }), "asc")) ?? head + 1),
    last: to === undefined ? head : Math.min(head, (await edge(between({ to }), "desc")) ?? 0),
  };
}

export async function headOf(store: Store, workspaceId: number) {
  const { slug, lastSeq, lastHash } = await store.read.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  return { slug, seq: lastSeq, hash: lastHash };
}

/** Newest first, for the audit page. */
export async function listEvents(store: Store, actor: Actor, input: unknown) {
  requirePermission(actor, "audit");
  const { workspaceId } = actor;
  const { cursor, ...filters } = parseInput(closedObject({ ...eventFilters, cursor: pageCursor }), input);
  const head = cursor ? cursor - 1 : (await headOf(store, workspaceId)).seq;
  const range = await rangeOf(store, workspaceId, filters, head);
  const selection = { workspaceId, where: whereEvents(actor, filters), ...range };
  const rows = await findEvents(store, selection, "desc", SCREEN_SIZE + 1);
  return page(rows.map(toAuditEvent), SCREEN_SIZE, (event) => event.seq);
}

export type EventPage = Awaited<ReturnType<typeof listEvents>>;

/** Oldest first, a page at a time, by number: events that share a millisecond are neither skipped nor repeated. */
export async function* streamEvents(store: Store, selection: Selection): AsyncGenerator<Row.Event[]> {
  for (let first = selection.first; first <= selection.last; ) {
    const rows = await findEvents(store, { ...selection, first }, "asc", STREAM_SIZE);
    const end = rows.at(-1);
    if (!end) return;
    yield rows;
    first = end.seq + 1;
    // SQLite answers without ever yielding, which would starve other requests.
    await nextTurn();
  }
}
