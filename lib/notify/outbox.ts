import { courierAlarmOf } from "../store/alarm";
import { rowInserter } from "../store/insert-rows";
import type { LockedWorkspace } from "../store/write";

export type DeliveryKind = "webhook" | "callback" | "slack" | "mail";

/** Whom deliveries go to: a webhook's name, a callback's prefix or a member's address. */
export interface LaneKey {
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
  const lanes = new Map(deliveries.map(({ kind, receiver }) => [`${kind} ${receiver}`, { kind, receiver }]));
  for (const lane of lanes.values()) await wakeLane(workspace, lane);
}

/** `atOnce` also ends the lane's pause, for a person who is watching. */
export async function wakeLane(
  { store, db, id, now }: LockedWorkspace,
  lane: Omit<LaneKey, "workspaceId">,
  atOnce = false,
): Promise<void> {
  const key = { workspaceId: id, kind: lane.kind, receiver: lane.receiver };
  const dueAt = new Date(now);
  await db.lane.upsert({
    where: { workspaceId_kind_receiver: key },
    create: { ...key, dueAt, freeAt: new Date(0), streak: 0 },
    update: { dueAt, ...(atOnce && { freeAt: dueAt }) },
  });
  courierAlarmOf(store).ring();
}
