import type { Change } from "../core/envelope/changes";
import { touchKey } from "../core/envelope/touch-keys";
import type { Thing } from "../core/envelope/touched";
import { thingOf } from "../core/envelope/touched";
import type { Proposal } from "../core/lifecycle/proposal";
import { DAY } from "../core/time";
import type { Card } from "../core/view/card";
import { parseState, readProposals, recordKey } from "../store/proposals";
import type { Store } from "../store/store";
import { catchUpDue } from "../writer/catch-up";

const RECENTLY = 30 * DAY;
const NEIGHBOURS_READ = 100;
const NEIGHBOURS_SHOWN = 5;
const KEYS_PER_QUERY = 500;

interface Scope {
  workspaceId: number;
  tenant: string | null;
  /** Only proposals with a lower number. */
  before?: number | undefined;
}

/** The newest proposals that name a record as the one affected, or whose current revision changes any of some things. */
export async function proposalsAbout(
  store: Store,
  scope: Scope,
  record: { label: string; id: string } | null,
  things: Thing[],
): Promise<Proposal[]> {
  const { workspaceId, tenant, before } = scope;
  const touching = await revisionsTouching(store, scope, [...new Set(things.map((thing) => touchKey(thing, tenant)))]);
  const touched = await readProposals(
    store,
    workspaceId,
    touching.map(({ proposalId }) => proposalId),
  );
  const named = record
    ? await store.read.proposal.findMany({
        where: { workspaceId, record: recordKey(record.id), ...(before && { id: { lt: before } }) },
        select: { state: true },
        orderBy: { id: "desc" },
        take: NEIGHBOURS_READ,
      })
    : [];
  const found = [
    ...named
      .map(parseState)
      .filter((one) => one.tenant === tenant && one.revision.record?.toLowerCase() === record?.label.toLowerCase()),
    ...[...touched.values()].filter(({ id, revision }) =>
      touching.some((touch) => touch.proposalId === id && touch.revision === revision.number),
    ),
  ];
  return [...new Map(found.map((one) => [one.id, one])).values()].sort((a, b) => b.id - a.id);
}

/** Other proposals for the same record, row or file that are still open, or were rejected lately. */
export async function relatedTo(
  store: Store,
  workspaceId: number,
  proposal: Proposal,
  changes: Change[],
): Promise<Card["related"]> {
  const { recordId: id, record: label } = proposal.revision;
  const things = changes.flatMap((change) => thingOf(change) ?? []);
  if (id === null && things.length === 0) return [];

  await catchUpDue(store, workspaceId);
  const neighbours = await proposalsAbout(
    store,
    { workspaceId, tenant: proposal.tenant },
    id && label ? { id, label } : null,
    things,
  );
  const matters = ({ status, updatedAt }: Proposal) =>
    status === "rejected"
      ? store.clock.now() - updatedAt <= RECENTLY
      : ["pending", "needs_revision", "approved", "executing", "unknown"].includes(status);
  return neighbours
    .filter((other) => other.id !== proposal.id && matters(other))
    .slice(0, NEIGHBOURS_SHOWN)
    .map(({ id, status, revision }) => ({ id, status, title: revision.title }));
}

async function revisionsTouching(store: Store, { workspaceId, before }: Scope, keys: string[]) {
  const found = new Map<string, { proposalId: number; revision: number }>();
  for (let start = 0; start < keys.length && found.size < NEIGHBOURS_READ; start += KEYS_PER_QUERY) {
    const rows = await store.read.touch.groupBy({
      by: ["proposalId", "revision"],
      where: {
        workspaceId,
        key: { in: keys.slice(start, start + KEYS_PER_QUERY) },
        ...(before && { proposalId: { lt: before } }),
      },
      orderBy: { proposalId: "desc" },
      take: NEIGHBOURS_READ,
    });
    for (const row of rows) found.set(`${row.proposalId} ${row.revision}`, row);
  }
  return [...found.values()];
}
