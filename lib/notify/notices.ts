import type { EventType } from "../core/event";
import { awaits } from "../core/lifecycle/approvals";
import type { Proposal } from "../core/lifecycle/proposal";
import type { Policy } from "../core/policy/rule";
import { plural } from "../core/text";
import { MINUTE, SECOND } from "../core/time";
import { readProposals } from "../store/proposals";
import type { Store } from "../store/store";
import { viewContextOf } from "../views/present";
import type { Snapshot } from "../workspace/snapshot";
import type { Digest, Occasion } from "./digest";
import { digestOf } from "./digest";
import type { NewDelivery } from "./outbox";
import type { DeliveryBatch, DeliveryResult, Sender } from "./sender";
import type { EventInContext } from "./webhooks";

/** After each notice, so a flood becomes a digest. A quiet spell starts the series again. */
const PAUSES = [5 * SECOND, 20 * SECOND, 80 * SECOND, 5 * MINUTE];
const QUIET_SPELL = 10 * MINUTE;

const OCCASIONS: Partial<Record<string, Occasion>> = {
  "proposal.created": "arrived",
  "proposal.revised": "arrived",
  "proposal.reopened": "arrived",
  "proposal.approval_revoked": "arrived",
  "proposal.escalated": "escalated",
  "proposal.expiring": "expiring",
} satisfies Partial<Record<EventType, Occasion>>;

type Mention = [proposal: number, occasion: Occasion];

/** Those of the members whose decision a proposal still waits for. */
async function listenersIn(store: Store, snapshot: Snapshot) {
  const members = await store.read.member.findMany({ where: { workspaceId: snapshot.id, mutedAt: null } });
  return (proposal: Proposal) => members.map(({ email }) => email).filter((email) => awaits(proposal, email, snapshot));
}

/** One delivery for each receiver, however many proposals it mentions. */
export async function noticesFor(
  store: Store,
  snapshot: Snapshot,
  items: EventInContext[],
  policy: Policy,
): Promise<NewDelivery[]> {
  const listenersOf = store.config.mail ? await listenersIn(store, snapshot) : () => [];
  const mentions = new Map<string, Mention[]>();
  for (const { event, proposal } of items) {
    const occasion = OCCASIONS[event.type];
    if (!occasion || proposal?.status !== "pending") continue;
    const others = listenersOf(proposal).filter((email) => email !== event.actor);
    for (const receiver of policy.slack ? [SLACK, ...others] : others) {
      const list = mentions.get(receiver) ?? [];
      mentions.set(receiver, list);
      list.push([proposal.id, occasion]);
    }
  }
  return [...mentions].map(([receiver, list]) => ({
    kind: receiver === SLACK ? "slack" : "mail",
    receiver,
    seq: items.at(-1)?.event.seq ?? 0,
    subject: list.length === 1 ? `#${list[0]?.join(" ")}` : plural(list.length, "notice"),
    body: JSON.stringify(list),
  }));
}

const SLACK = "Slack";

/** `deliver` answers with what went wrong, or null. */
export function digestSender(deliver: (batch: DeliveryBatch, digest: Digest) => Promise<string | null>): Sender {
  return async (batch) => {
    const { store, snapshot, receiver, deliveries, idleFor } = batch;
    const all = (status: DeliveryResult["status"], answer: string | null) =>
      deliveries.map((delivery) => ({ delivery, status, answer }));
    const occasions = new Map(deliveries.flatMap(({ body }): Mention[] => JSON.parse(body)));
    const listenersOf = await listenersIn(store, snapshot);
    // Looked at again, since it may have been decided, or its receiver removed, during the pause.
    const waiting = [...(await readProposals(store, snapshot.id, [...occasions.keys()])).values()].filter(
      (proposal) => proposal.status === "pending" && (receiver === SLACK || listenersOf(proposal).includes(receiver)),
    );
    const streak = idleFor > QUIET_SPELL ? 0 : batch.streak;
    if (waiting.length === 0) return { results: all("dropped", "It no longer waits for them."), streak, pause: 0 };

    const { name } = await store.read.workspace.findUniqueOrThrow({
      where: { id: snapshot.id },
      select: { name: true },
    });
    const problem = await deliver(
      batch,
      digestOf(waiting, occasions, { name, url: viewContextOf(store, snapshot).url }),
    );
    return {
      results: all(problem ? "waiting" : "delivered", problem),
      streak: streak + 1,
      pause: PAUSES[Math.min(streak, PAUSES.length - 1)] ?? 0,
    };
  };
}
