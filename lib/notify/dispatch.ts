import type { Addresses } from "../core/envelope/addresses";
import { addressesIn } from "../core/envelope/addresses";
import { readEnvelope } from "../core/envelope/revision";
import type { Proposal } from "../core/lifecycle/proposal";
import { loadRevision } from "../proposals/revisions";
import { readProposals } from "../proposals/writer/tables";
import type { Row } from "../store/database";
import type { Follower } from "../store/follow";
import type { Store } from "../store/store";
import type { Snapshot } from "../workspace/snapshot";
import { currentSnapshot, policyAt } from "../workspace/snapshot";
import { noticesFor } from "./notices";
import { addDeliveries } from "./outbox";
import type { Happening } from "./webhooks";
import { callbacksFor, webhooksFor } from "./webhooks";

const EVENTS_AT_ONCE = 500;

/** The settings that were in force at one event, and the last event that they were in force for. */
async function settingsAt(store: Store, snapshot: Snapshot, seq: number, head: number) {
  const where = { workspaceId: snapshot.id, type: "settings.applied" };
  const applied = await store.read.event.findFirst({
    where: { ...where, seq: { lte: seq } },
    orderBy: { seq: "desc" },
  });
  const next = await store.read.event.findFirst({ where: { ...where, seq: { gt: seq } }, orderBy: { seq: "asc" } });
  const version = applied ? Number(JSON.parse(applied.data).version) : 0;
  return {
    policy: await policyAt(store.read, snapshot.id, version, snapshot.policy),
    last: next ? Math.min(head, next.seq - 1) : head,
  };
}

async function addressesAt(
  store: Store,
  { workspaceId, data }: Row.Event,
  { id, revision }: Proposal,
): Promise<Addresses> {
  const number: number = revision.number === 1 ? 1 : (JSON.parse(data).revision ?? revision.number);
  if (number === revision.number) return revision;
  const { envelope } = await loadRevision(store, { workspaceId, proposalId: id, number });
  return addressesIn(readEnvelope(envelope).envelope);
}

/** Turns the audit log into deliveries. */
export const dispatcher: Follower = {
  cursor: "notifiedSeq",
  async step(store, { workspaceId, after, head }) {
    const snapshot = await currentSnapshot(store, workspaceId);
    const { policy, last } = await settingsAt(store, snapshot, after + 1, head);
    const hasReceivers = policy.webhooks.size > 0 || policy.callbacks.length > 0 || policy.slack || store.config.mail;
    if (!hasReceivers) return { through: last };

    const through = Math.min(last, after + EVENTS_AT_ONCE);
    const events = await store.read.event.findMany({
      where: { workspaceId, seq: { gt: after, lte: through } },
      orderBy: { seq: "asc" },
    });
    const proposals = await readProposals(
      store,
      workspaceId,
      events.flatMap(({ proposalId }) => proposalId ?? []),
    );
    const happenings: Happening[] = [];
    for (const event of events) {
      const proposal = proposals.get(event.proposalId ?? 0);
      happenings.push({ event, proposal, addresses: proposal ? await addressesAt(store, event, proposal) : {} });
    }
    const deliveries = [
      ...happenings.flatMap((happening) => [
        ...webhooksFor(happening, policy, snapshot.slug),
        ...callbacksFor(happening, policy),
      ]),
      ...(await noticesFor(store, snapshot, happenings, policy)),
    ];
    return { through, save: (workspace) => addDeliveries(workspace, deliveries) };
  },
};
