import { z } from "zod";
import type { Actor } from "../core/actor";
import { sharedKey } from "../core/envelope/key";
import {
  closedObject,
  dateRange,
  id,
  integerBetween,
  name,
  oneOf,
  optional,
  parseInput,
  text,
  word,
} from "../core/fields";
import type { Proposal } from "../core/lifecycle/proposal";
import { STATUSES } from "../core/lifecycle/status";
import { hasGrounds } from "../core/lifecycle/visibility";
import { LIMITS } from "../core/limits";
import { requirePermission } from "../core/permissions";
import { riskRank } from "../core/policy/outcome";
import { refuseField } from "../core/refusal";
import type { Bucket } from "../core/view/bucket";
import { bucketOf, isInView } from "../core/view/bucket";
import type { Sort } from "../core/view/list";
import { SORTS, VIEW_NAMES } from "../core/view/list";
import type { ProposalPage } from "../core/view/summary";
import { summaryOf } from "../core/view/summary";
import { page } from "../store/paging";
import { readProposals, recordKey } from "../store/proposals";
import type { Store } from "../store/store";
import { viewContextOf } from "../views/present";
import { isWithheldFrom } from "../views/withheld";
import type { Snapshot } from "../workspace/snapshot";
import { currentSnapshot } from "../workspace/snapshot";
import { bucketsIn } from "./buckets";
import type { Columns, Position, Window } from "./positions";
import { findByColumns, idsBetween, mergeBuckets } from "./positions";
import { search } from "./search";

const DEFAULT_PAGE_SIZE = 50;

/** A number, after its rank and its expiry where the sort has those. */
const cursorField = text
  .regex(/^(\d\.\d{1,15}\.)?\d{1,9}$/, "Must be the next_cursor of the page before.")
  .transform((cursor) => {
    const [id = 0, expiresAt = 0, rank = 0] = cursor.split(".").reverse().map(Number);
    return { id, expiresAt, rank };
  });

export const listInput = closedObject({
  view: optional(oneOf(VIEW_NAMES)),
  status: optional(text.transform((list): unknown[] => list.split(",")).pipe(z.array(oneOf(STATUSES)))),
  q: optional(text.max(200, "At most 200 characters.")),
  agent: optional(word),
  target: optional(word),
  risk: optional(word),
  record: optional(text),
  tenant: optional(id.pipe(name)),
  idempotency_key: optional(id),
  ...dateRange,
  sort: optional(oneOf(SORTS)),
  limit: optional(integerBetween(1, LIMITS.pageSize)),
  cursor: optional(cursorField),
});

type Query = z.output<typeof listInput>;

function rankOf({ risk, priority }: Bucket, sort: Sort): number {
  return sort === "risk" ? riskRank(risk) : sort === "priority" ? priority : 0;
}

function isWanted(
  bucket: Bucket,
  { view = "history", status, ...query }: Query,
  actor: Actor,
  snapshot: Snapshot,
): boolean {
  return (
    (status?.includes(bucket.status) ?? true) &&
    (["agent", "target", "risk"] as const).every((facet) => (query[facet] ?? bucket[facet]) === bucket[facet]) &&
    (actor.type !== "agent" || hasGrounds(actor, bucket)) &&
    isInView(view, bucket, actor, snapshot)
  );
}

function columnsFor({ record, idempotency_key: key, tenant: asked }: Query, actor: Actor): Columns {
  const tenant = (actor.type === "agent" ? actor.tenant : null) ?? asked ?? null;
  if (asked !== undefined && asked !== tenant) throw refuseField("tenant", "This key belongs to another tenant.");
  return {
    ...(record && { record: recordKey(record) }),
    ...(key && { key: sharedKey(tenant, key) }),
    ...(tenant !== null && { tenant }),
  };
}

/** A page of whole proposals. Those of one risk or priority go by expiry, and a search is always newest first. */
export async function findProposals(store: Store, actor: Actor, input: unknown) {
  requirePermission(actor, "read");
  const query = parseInput(listInput, input);
  const { q, from = 0, cursor, limit = DEFAULT_PAGE_SIZE } = query;
  const sort = q ? "newest" : (query.sort ?? "newest");
  const order = sort === "risk" || sort === "priority" ? "expiry" : sort;
  const { workspaceId } = actor;

  const [snapshot, counted, ids] = await Promise.all([
    currentSnapshot(store, workspaceId),
    bucketsIn(store, workspaceId),
    idsBetween(store, workspaceId, query),
  ]);
  const wanted = counted.filter(({ bucket }) => isWanted(bucket, query, actor, snapshot));
  if (cursor && order === "newest") ids.below = Math.min(ids.below, cursor.id);
  if (cursor && order === "oldest") ids.above = Math.max(ids.above, cursor.id);

  const columns = columnsFor(query, actor);
  const found: (Position & { rank: number })[] = [];
  for (const rank of [...new Set(wanted.map(({ bucket }) => rankOf(bucket, sort)))].sort((a, b) => b - a)) {
    if (found.length > limit || (cursor && rank > cursor.rank)) continue;
    const ranked = wanted.filter(({ bucket }) => rankOf(bucket, sort) === rank);
    const window: Window = {
      workspaceId,
      buckets: ranked.map(({ key }) => key),
      total: ranked.reduce((sum, { count }) => sum + count, 0),
      order,
      ids,
      // Nothing expires before it was created.
      after: cursor?.rank === rank ? cursor : { expiresAt: from, id: 0 },
      limit: limit + 1 - found.length,
    };
    const hasColumns = Object.keys(columns).length > 0;
    const positions = await (q
      ? search(store, window, q, columns)
      : hasColumns
        ? findByColumns(store, window, columns)
        : mergeBuckets(store, window));
    found.push(...positions.map((position) => ({ ...position, rank })));
  }

  const { items, next_cursor } = page(found, limit, ({ rank, expiresAt, id }) =>
    order === "expiry" ? `${rank}.${expiresAt}.${id}` : id,
  );
  const states = await readProposals(
    store,
    workspaceId,
    items.map((item) => item.id),
  );
  // One may have moved between the two reads.
  const proposals = [...new Set(items.map((item) => states.get(item.id)))].filter(
    (proposal): proposal is Proposal =>
      proposal !== undefined &&
      isWanted(bucketOf(proposal), query, actor, snapshot) &&
      // Or a match would tell what was read.
      !((q || query.record) && isWithheldFrom(actor, proposal, snapshot.policy)),
  );
  return { proposals, next_cursor, snapshot };
}

export async function listProposals(store: Store, actor: Actor, input: unknown): Promise<ProposalPage> {
  const { proposals, next_cursor, snapshot } = await findProposals(store, actor, input);
  const context = viewContextOf(store, snapshot);
  const items = proposals.map((proposal) => {
    const summary = summaryOf(proposal, context);
    return isWithheldFrom(actor, proposal, snapshot.policy) ? { ...summary, record: null } : summary;
  });
  return { items, next_cursor };
}
