import { setTimeout as sleep } from "node:timers/promises";
import { systemIn } from "../core/actor";
import { SECOND } from "../core/time";
import { log } from "../store/log";
import type { Store } from "../store/store";
import { enqueue } from "./writer/queue";

const INTERVAL = SECOND / 2;
const VISITS_AT_ONCE = 64;

/** Records whatever time, settings or access have done to one proposal. */
export function visit(store: Store, { workspaceId, id }: { workspaceId: number; id: number }) {
  return enqueue(store, { actor: systemIn(workspaceId), id, command: { type: "catch_up" } });
}

/**
 * Visits the proposals that have been due longest, and says whether there may be more. A reader waits only
 * for its own workspace's.
 */
export async function visitDue(store: Store, onlyIn?: number): Promise<boolean> {
  const due = await store.read.proposal.findMany({
    where: { dueAt: { lte: new Date(store.clock.now()) } },
    select: { workspaceId: true, id: true },
    orderBy: { dueAt: "asc" },
    take: VISITS_AT_ONCE,
  });
  const visits = await Promise.allSettled(
    due.filter(({ workspaceId }) => (onlyIn ?? workspaceId) === workspaceId).map((key) => visit(store, key)),
  );
  const failure = visits.find((result) => result.status === "rejected");
  if (failure) log.error({ err: failure.reason }, "Could not bring a proposal up to date");
  return due.length === VISITS_AT_ONCE && !failure;
}

/** Every node runs one. They need no leader, because a visit that finds nothing to do changes nothing. */
export async function runWorker(store: Store, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    try {
      if (await visitDue(store)) continue;
    } catch (error) {
      log.warn({ err: error }, "The worker could not reach the database");
    }
    await sleep(INTERVAL, undefined, { signal }).catch(() => {});
  }
}
