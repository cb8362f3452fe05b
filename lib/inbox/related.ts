import type { Change } from "../core/envelope/changes";
import { touchKey } from "../core/envelope/touch-keys";
import type { Thing } from "../core/envelope/touched";
import { thingOf } from "../core/envelope/touched";
import type { Proposal } from "../core/lifecycle/proposal";
import type { Status } from "../core/lifecycle/status";
import { STATUSES } from "../core/lifecycle/status";
import { DAY } from "../core/time";
import type { Card, Mention } from "../core/view/card";
import { parseState, readProposals, recordKey } from "../store/proposals";
import type { Store } from "../store/store";

const RECENTLY = 30 * DAY;
const NEIGHBOURS_READ = 100;
const NEIGHBOURS_SHOWN = 5;
const OPEN: readonly Status[] = ["pending", "needs_revision", "approved", "executing", "unknown"];

interface Scope {
  workspaceId: number;
  tenant: string | null;
  /** Only proposals with a lower number. */
  before?: number | undefined;
  /** Applied before the limit, so that many others cannot crowd these out. */
  statuses?: readonly Status[];
  limit?: number;
}

export function mentionOf({ id, status, revision }: Proposal): Mention {
  return { id, status, title: revision.title };
}

/** The newest proposals that name a record as the one affected, or whose current revision changes any of some things. */
export async function proposalsAbout(
  store: Store,
  { workspaceId, tenant, before = 2 ** 31 - 1, statuses = STATUSES, limit = NEIGHBOURS_READ }: Scope,
  record: { label: string; id: string } | null,
  things: Thing[],
): Promise<Proposal[]> {
  // Concatenating keeps either planner on the index that finds the record.
  const isWanted = `"status" || '' IN (${store.listSql})`;
  const keys = [...new Set(things.map((thing) => touchKey(thing, tenant)))];
  const touching = await store.query<{ id: number; revision: number }>(
    store.read,
    `SELECT "proposalId" AS "id", MAX("revision") AS "revision" FROM "Touch" AS touch
     WHERE "workspaceId" = ? AND "key" IN (${store.listSql}) AND "proposalId" < ?
     AND (SELECT ${isWanted} FROM "Proposal" WHERE "workspaceId" = touch."workspaceId" AND "id" = touch."proposalId")
     GROUP BY "proposalId" ORDER BY 1 DESC LIMIT ${limit}`,
    [workspaceId, JSON.stringify(keys), before, JSON.stringify(statuses)],
  );
  const touched = await readProposals(
    store,
    workspaceId,
    touching.map(({ id }) => id),
  );
  const named = record
    ? await store.query<{ state: string }>(
        store.read,
        `SELECT "state" FROM "Proposal" WHERE "workspaceId" = ? AND "record" = ? AND "id" < ?
         AND COALESCE("tenant", '') = ? AND ${isWanted} ORDER BY "id" DESC LIMIT ${limit}`,
        [workspaceId, recordKey(record.id), before, tenant ?? "", JSON.stringify(statuses)],
      )
    : [];

  const found = [
    ...named.map(parseState).filter(({ revision }) => revision.record?.toLowerCase() === record?.label.toLowerCase()),
    ...touching.flatMap(({ id, revision }) => {
      const proposal = touched.get(id);
      return proposal?.revision.number === revision ? proposal : [];
    }),
  ];
  return [...new Map(found.map((one) => [one.id, one])).values()].sort((a, b) => b.id - a.id);
}

/** The latest other proposal in which the same agent asked for the very same, if that was rejected lately. */
async function rejectedTwinOf(store: Store, workspaceId: number, proposal: Proposal): Promise<Proposal | undefined> {
  const fingerprintNow = (one: Proposal) => one.revisedFingerprint ?? one.fingerprint;
  const fingerprint = fingerprintNow(proposal);
  const latestRejected = (where: string, values: (string | number)[]) =>
    store.query<{ state: string }>(
      store.read,
      `SELECT "state" FROM "Proposal" WHERE "workspaceId" = ? AND ${where} AND "status" || '' = 'rejected'
       ORDER BY "id" DESC LIMIT ${NEIGHBOURS_SHOWN}`,
      [workspaceId, ...values],
    );
  const rows = [
    ...(await latestRejected(`"fingerprint" = ?`, [fingerprint])),
    ...(await latestRejected(`"id" IN (SELECT "proposalId" FROM "Touch" WHERE "workspaceId" = ? AND "key" = ?)`, [
      workspaceId,
      fingerprint,
    ])),
  ];
  return rows
    .map(parseState)
    .find((other) => other.id !== proposal.id && fingerprintNow(other) === fingerprint && isRecent(store, other));
}

function isRecent(store: Store, { updatedAt }: Proposal): boolean {
  return store.clock.now() - updatedAt <= RECENTLY;
}

/** Other proposals for the same record, row or file that are still open, and those for it or the same action that were rejected lately. */
export async function relatedTo(
  store: Store,
  workspaceId: number,
  proposal: Proposal,
  changes: Change[],
): Promise<Card["related"]> {
  const twin = await rejectedTwinOf(store, workspaceId, proposal);
  const related: Card["related"] = twin ? [{ ...mentionOf(twin), shares: "action" }] : [];
  const { recordId: id, record: label } = proposal.revision;
  const things = changes.flatMap((change) => thingOf(change) ?? []);
  if (id === null && things.length === 0) return related;

  const among = (statuses: readonly Status[]) =>
    proposalsAbout(
      store,
      { workspaceId, tenant: proposal.tenant, statuses, limit: 4 * NEIGHBOURS_SHOWN },
      id && label ? { id, label } : null,
      things,
    );
  const rejected = (await among(["rejected"])).filter((other) => isRecent(store, other));
  // Each kind has places of its own, so that a run of open ones cannot hide a rejection.
  for (const neighbours of [await among(OPEN), rejected]) {
    const others = neighbours.filter((other) => other.id !== proposal.id && other.id !== twin?.id);
    related.push(
      ...others.slice(0, NEIGHBOURS_SHOWN).map((other) => ({ ...mentionOf(other), shares: "record" as const })),
    );
  }
  return related;
}
