import { z } from "zod";
import type { Actor, Person } from "../core/actor";
import { sharedKey } from "../core/envelope/key";
import { closedObject, dateRange, id, integerBetween, oneOf, optional, parseInput, text, word } from "../core/fields";
import { numberIn } from "../core/lifecycle/reference";
import { CLEARED, STATUSES, type StatusCounts } from "../core/lifecycle/status";
import { LIMITS } from "../core/limits";
import { requirePermission, whyForbidden } from "../core/permissions";
import { wordsOf } from "../core/text";
import { type ProposalPage, summaryOf } from "../core/view/summary";
import type { Prisma } from "../store/database";
import { between, page, pageCursor } from "../store/paging";
import type { Store } from "../store/store";
import { currentSnapshot } from "../workspace/snapshot";
import { settingOf } from "./present";
import { visitDue } from "./worker";
import { parseState, recordKey, reviewerMark } from "./writer/tables";

const DEFAULT_PAGE_SIZE = 50;

export const listInput = closedObject({
  status: optional(text.transform((list): unknown[] => list.split(",")).pipe(z.array(oneOf(STATUSES)))),
  q: optional(text.max(200, "At most 200 characters.")),
  agent: optional(word),
  target: optional(word),
  risk: optional(word),
  record: optional(text),
  idempotency_key: optional(id),
  ...dateRange,
  limit: optional(integerBetween(1, LIMITS.pageSize)),
  cursor: pageCursor,
});

/** `canSee`, as a query. */
function visibleTo(actor: Actor): Prisma.ProposalWhereInput {
  if (actor.type !== "agent") return {};
  const { name, scopes, tenant } = actor;
  const grounds: Prisma.ProposalWhereInput[] = [];
  if (!whyForbidden(actor, "propose")) grounds.push({ agent: name });
  if (scopes.includes("execute")) grounds.push({ status: { in: [...CLEARED] } });
  if (scopes.includes("review")) grounds.push({ reviewers: { contains: reviewerMark(name) } });
  return { OR: grounds, ...(tenant !== null && { tenant }) };
}

function matching(search: string): Prisma.ProposalWhereInput {
  const number = numberIn(search);
  const words = wordsOf(search).map((one) => ({ words: { contains: one } }));
  return { OR: [...(number ? [{ id: number }] : []), words.length > 0 ? { AND: words } : { id: 0 }] };
}

/** Newest first. */
export async function listProposals(store: Store, actor: Actor, input: unknown): Promise<ProposalPage> {
  requirePermission(actor, "read");
  const {
    status,
    q,
    agent,
    target,
    risk,
    record,
    idempotency_key: key,
    limit = DEFAULT_PAGE_SIZE,
    cursor,
    ...range
  } = parseInput(listInput, input);
  const [snapshot] = await Promise.all([currentSnapshot(store, actor.workspaceId), visitDue(store, actor.workspaceId)]);

  const where: Prisma.ProposalWhereInput = {
    workspaceId: actor.workspaceId,
    AND: [visibleTo(actor), q ? matching(q) : {}],
    ...(agent && { agent }),
    ...(target && { target }),
    ...(risk && { risk }),
    ...(record && { record: recordKey(record) }),
    ...(key && { key: sharedKey(actor.type === "agent" ? actor.tenant : null, key) }),
    ...(cursor && { id: { lt: cursor } }),
    createdAt: between(range),
  };
  // One query for each status walks its index. Asked for several at once, a database scans the workspace.
  const found = await Promise.all(
    [...new Set(status ?? [undefined])].map((one) =>
      store.read.proposal.findMany({
        where: { ...where, status: one },
        select: { id: true, state: true },
        orderBy: { id: "desc" },
        take: limit + 1,
      }),
    ),
  );
  // A proposal whose status changed between two of the queries is in both.
  const rows = [...new Map(found.flat().map((row) => [row.id, row])).values()]
    .sort((a, b) => b.id - a.id)
    .slice(0, limit + 1);
  const setting = settingOf(store, snapshot);
  return page(
    rows.map((row) => summaryOf(parseState(row), setting)),
    limit,
    (item) => item.id,
  );
}

export async function countProposals(store: Store, actor: Person): Promise<StatusCounts> {
  requirePermission(actor, "read");
  const { counts } = await store.read.workspace.findUniqueOrThrow({
    where: { id: actor.workspaceId },
    select: { counts: true },
  });
  return JSON.parse(counts);
}
