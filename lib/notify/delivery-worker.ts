import { setTimeout as sleep } from "node:timers/promises";
import { DAY, HOUR, SECOND } from "../core/time";
import type { Prisma, Row } from "../store/database";
import { log } from "../store/log";
import type { Store } from "../store/store";
import { type LockedWorkspace, withWorkspace } from "../store/write";
import { currentSnapshot } from "../workspace/snapshot";
import { sendMail } from "./mail";
import type { DeliveryKind, QueueKey } from "./outbox";
import { deliverySignalOf } from "./outbox";
import type { DeliveryResult, Sender } from "./sender";
import { sendSlack } from "./slack";
import { sendCallbacks, sendWebhooks } from "./webhooks";

const POLL = SECOND / 2;
/** Longer than any batch. If a node dies, another takes the queue over after this. */
const HOLD = 20 * SECOND;
const DELIVERIES_AT_ONCE = 500;
const GIVE_UP_AFTER = 3 * DAY;
const KEPT_FOR = 30 * DAY;

const SENDERS: Record<string, Sender> = {
  webhook: sendWebhooks,
  callback: sendCallbacks,
  slack: sendSlack,
  mail: sendMail,
} satisfies Record<DeliveryKind, Sender>;

async function serveQueue(
  store: Store,
  { workspaceId, kind, receiver, freeAt, streak }: Row.DeliveryQueue,
): Promise<void> {
  const key = { workspaceId, kind, receiver };
  const now = store.clock.now();
  const heldUntil = new Date(now + HOLD);
  const { count } = await store.transaction((db) =>
    db.deliveryQueue.updateMany({ where: { ...key, freeAt }, data: { freeAt: heldUntil } }),
  );
  const send = SENDERS[kind];
  if (count === 0 || !send) return;

  const deliveries = await store.read.delivery.findMany({
    where: { ...key, dueAt: { lte: new Date(now) } },
    orderBy: [{ dueAt: "asc" }, { id: "asc" }],
    take: DELIVERIES_AT_ONCE,
  });
  const snapshot = await currentSnapshot(store, workspaceId);
  // Every receiver would seem to be gone. The queue is taken up again when the hold ends.
  if (snapshot.policy.isUnreadable) return;
  const batch = await send({ store, snapshot, receiver, deliveries, streak, idleFor: now - freeAt.getTime() });

  // Under the lock, so that a delivery added meanwhile is not overlooked.
  await withWorkspace(store, workspaceId, async (workspace) => {
    await record(workspace, key, batch.results);
    const next = await workspace.db.delivery.findFirst({
      where: { ...key, dueAt: { not: null } },
      orderBy: { dueAt: "asc" },
      select: { dueAt: true },
    });
    await workspace.db.deliveryQueue.updateMany({
      where: key,
      data: { dueAt: next?.dueAt ?? null, freeAt: new Date(workspace.now + batch.pause), streak: batch.streak },
    });
  });
}

async function record({ db, now }: LockedWorkspace, queue: QueueKey, results: DeliveryResult[]): Promise<void> {
  const alike = new Map<string, { ids: number[]; data: Prisma.DeliveryUpdateManyMutationInput }>();
  for (const { delivery, status, answer } of results) {
    const dueAt = status === "waiting" ? new Date(now + Math.min(HOUR, SECOND * 2 ** delivery.tries)) : null;
    const data = { status, answer, dueAt, tries: { increment: 1 } };
    const group = alike.get(JSON.stringify(data)) ?? { ids: [] as number[], data };
    alike.set(JSON.stringify(data), group);
    group.ids.push(delivery.id);
  }
  for (const { ids, data } of alike.values()) await db.delivery.updateMany({ where: { id: { in: ids } }, data });

  // Only after a failure: an outage of this server's own is no reason to give up on anything.
  if (
    !results.some(({ status, delivery }) => status === "waiting" && now - delivery.createdAt.getTime() > GIVE_UP_AFTER)
  )
    return;
  await db.delivery.updateMany({
    where: { ...queue, dueAt: { not: null }, createdAt: { lt: new Date(now - GIVE_UP_AFTER) } },
    data: { status: "failed", dueAt: null },
  });
}

async function forgetOld(store: Store): Promise<void> {
  const where = { createdAt: { lt: new Date(store.clock.now() - KEPT_FOR) }, dueAt: null };
  const old = await store.read.delivery.findMany({ where, select: { id: true }, take: DELIVERIES_AT_ONCE });
  if (old.length > 0)
    await store.transaction((db) =>
      db.delivery.deleteMany({ where: { ...where, id: { in: old.map(({ id }) => id) } } }),
    );
}

/** Sends what is due, on every queue at once. Every node runs one. */
export async function runDeliveryWorker(store: Store, signal: AbortSignal): Promise<void> {
  const wakeSignal = deliverySignalOf(store);
  const running = new Map<string, Promise<void>>();
  signal.addEventListener("abort", () => wakeSignal.wake());

  while (!signal.aborted) {
    try {
      const now = new Date(store.clock.now());
      for (const queue of await store.read.deliveryQueue.findMany({
        where: { dueAt: { lte: now }, freeAt: { lte: now } },
      })) {
        const name = `${queue.workspaceId} ${queue.kind} ${queue.receiver}`;
        if (running.has(name)) continue;
        const work = serveQueue(store, queue).catch(async (error) => {
          log.error({ err: error }, "Could not send deliveries; trying again shortly");
          await sleep(SECOND);
        });
        running.set(
          name,
          work.finally(() => {
            running.delete(name);
            wakeSignal.wake();
          }),
        );
      }
      await forgetOld(store);
    } catch (error) {
      log.warn({ err: error }, "The delivery worker could not reach the database");
    }
    await wakeSignal.sleep(POLL);
  }
  await Promise.all(running.values());
}
