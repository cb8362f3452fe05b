import type { Addresses } from "../core/envelope/addresses";
import { addressesIn } from "../core/envelope/addresses";
import { isAbout } from "../core/event";
import type { Proposal } from "../core/lifecycle/proposal";
import { typedDataOf } from "../store/chain";
import type { Row } from "../store/database";
import type { Follower } from "../store/follow";
import { readProposals } from "../store/proposals";
import { loadRevision, sentEnvelopeOf } from "../store/revisions";
import { policyAt, unreadableSettings } from "../store/settings";
import type { Store } from "../store/store";
import type { Snapshot } from "../workspace/snapshot";
import { currentSnapshot } from "../workspace/snapshot";
import { noticesFor } from "./notices";
import { addDeliveries } from "./outbox";
import type { EventInContext } from "./webhooks";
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
  const event = applied && typedDataOf(applied);
  const then = await policyAt(
    store,
    store.read,
    snapshot.id,
    event?.type === "settings.applied" ? event.data.version : 0,
  );
  // Deliveries wait until damaged settings have been saved again, or they would be lost.
  if (snapshot.policy.isUnreadable) throw unreadableSettings();
  return {
    policy: then.isUnreadable ? snapshot.policy : then,
    last: next ? Math.min(head, next.seq - 1) : head,
  };
}

async function addressesAt(store: Store, row: Row.Event, { id, revision }: Proposal): Promise<Addresses> {
  const event = typedDataOf(row);
  if (!isAbout(event, "proposal") || event.data.revision === revision.number) return revision;
  const content = await loadRevision(store, {
    workspaceId: row.workspaceId,
    proposalId: id,
    number: event.data.revision,
  });
  return addressesIn(sentEnvelopeOf(content).envelope);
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
    const items: EventInContext[] = [];
    for (const event of events) {
      const proposal = proposals.get(event.proposalId ?? 0);
      items.push({ event, proposal, addresses: proposal ? await addressesAt(store, event, proposal) : {} });
    }
    const deliveries = [
      ...items.flatMap((item) => [...webhooksFor(item, policy, snapshot.slug), ...callbacksFor(item, policy)]),
      ...(await noticesFor(store, snapshot, items, policy)),
    ];
    return { through, save: (workspace) => addDeliveries(workspace, deliveries) };
  },
};
