import { rowInserter } from "../store/insert-rows";
import { perStore } from "../store/store";
import { WakeSignal } from "../store/wake-signal";
import type { LockedWorkspace } from "../store/write";

export type DeliveryKind = "webhook" | "callback" | "slack" | "mail";

/** Whom deliveries go to: a webhook's name, a callback's prefix or a member's address. */
export interface QueueKey {
  workspaceId: number;
  kind: string;
  receiver: string;
}

export interface NewDelivery {
  kind: DeliveryKind;
  receiver: string;
  seq: number;
  subject: string;
  url?: string;
  body: string;
}

const insertDeliveries = rowInserter<NewDelivery & { at: number }>("Delivery", {
  kind: (delivery) => delivery.kind,
  receiver: (delivery) => delivery.receiver,
  seq: (delivery) => delivery.seq,
  subject: (delivery) => delivery.subject,
  url: (delivery) => delivery.url ?? null,
  body: (delivery) => delivery.body,
  status: () => "waiting",
  tries: () => 0,
  createdAt: ({ at }, database) => database.time(at),
  dueAt: ({ at }, database) => database.time(at),
});

export async function addDeliveries(workspace: LockedWorkspace, deliveries: NewDelivery[]): Promise<void> {
  const { store, db, id, now } = workspace;
  await insertDeliveries(
    store,
    db,
    id,
    deliveries.map((delivery) => ({ ...delivery, at: now })),
  );
  const queues = new Map(deliveries.map(({ kind, receiver }) => [`${kind} ${receiver}`, { kind, receiver }]));
  for (const queue of queues.values()) await wakeQueue(workspace, queue);
}

/** `atOnce` also ends the queue's pause, for a person who is watching. */
export async function wakeQueue(
  { store, db, id, now }: LockedWorkspace,
  queue: Omit<QueueKey, "workspaceId">,
  atOnce = false,
): Promise<void> {
  const key = { workspaceId: id, kind: queue.kind, receiver: queue.receiver };
  const dueAt = new Date(now);
  await db.deliveryQueue.upsert({
    where: { workspaceId_kind_receiver: key },
    create: { ...key, dueAt, freeAt: new Date(0), streak: 0 },
    update: { dueAt, ...(atOnce && { freeAt: dueAt }) },
  });
  deliverySignalOf(store).wake();
}

export const deliverySignalOf = perStore("delivery-signal", () => new WakeSignal());
