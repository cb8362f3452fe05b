import type { Actor } from "../core/actor";
import { EVENT_TYPES } from "../core/event";
import { closedObject, parseInput, word } from "../core/fields";
import { requirePermission } from "../core/permissions";
import { Refusal } from "../core/refusal";
import { page, pageCursor, positiveInt } from "../store/paging";
import type { Store } from "../store/store";
import { administer, logAction } from "../workspace/administer";
import { currentSnapshot } from "../workspace/snapshot";
import { wakeQueue } from "./outbox";

const PAGE_SIZE = 50;

/** The configured webhooks, and the delivery log from its newest entry. */
export async function listDeliveries(store: Store, actor: Actor, input: unknown) {
  requirePermission(actor, "administer");
  const { cursor } = parseInput(closedObject({ cursor: pageCursor }), input);
  const { policy, secrets } = await currentSnapshot(store, actor.workspaceId);
  const rows = await store.read.delivery.findMany({
    where: { workspaceId: actor.workspaceId, ...(cursor && { id: { lt: cursor } }) },
    omit: { body: true, url: true },
    orderBy: { id: "desc" },
    take: PAGE_SIZE + 1,
  });
  const items = rows.map(({ id, kind, receiver, subject, status, tries, answer, createdAt }) => ({
    ...{ id, kind, receiver, subject, status, tries, answer },
    at: createdAt.toISOString(),
  }));
  return {
    ...page(items, PAGE_SIZE, ({ id }) => id),
    webhooks: [...policy.webhooks].map(([name, { url, secret, events }]) => ({
      name,
      url,
      events: events?.length ?? EVENT_TYPES.length,
      missingSecret: secrets.has(secret) ? null : secret,
    })),
    hasMail: store.config.mail !== undefined,
    hasSlack: policy.slack !== null,
  };
}

export type DeliveryPage = Awaited<ReturnType<typeof listDeliveries>>;

/** Logs an event that goes to this webhook alone, by the same road as any other. */
export function testWebhook(store: Store, actor: Actor, input: unknown): Promise<void> {
  return administer(store, actor, "administer", async (workspace, { policy }) => {
    const { name } = parseInput(closedObject({ name: word }), input);
    if (!policy.webhooks.has(name)) throw new Refusal("not_found", `The settings have no webhook named ${name}.`);
    logAction(workspace, actor, "webhook.tested", { name });
    await wakeQueue(workspace, { kind: "webhook", receiver: name }, true);
  });
}

export function resendDelivery(store: Store, actor: Actor, input: unknown): Promise<void> {
  return administer(store, actor, "administer", async (workspace) => {
    const { id } = parseInput(closedObject({ id: positiveInt }), input);
    const delivery = await workspace.db.delivery.findFirst({ where: { id, workspaceId: workspace.id } });
    if (!delivery) throw new Refusal("not_found", "No such delivery.");
    // Due before any backlog, since someone is waiting to see how it goes.
    await workspace.db.delivery.update({ where: { id }, data: { status: "waiting", dueAt: new Date(0) } });
    await wakeQueue(workspace, delivery, true);
    logAction(workspace, actor, "delivery.resent", {
      kind: delivery.kind,
      receiver: delivery.receiver,
      event: delivery.seq,
    });
  });
}
