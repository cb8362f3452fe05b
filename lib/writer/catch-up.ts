import { setTimeout as sleep } from "node:timers/promises";
import { systemIn } from "../core/actor";
import { batchesOf } from "../core/batches";
import { SECOND } from "../core/time";
import { log } from "../store/log";
import { isOutage } from "../store/outage";
import { postpone } from "../store/proposals";
import { LARGE_REVISION, REVISION_BYTES_SQL } from "../store/sizes";
import type { Store } from "../store/store";
import { enqueue } from "./queue";

const INTERVAL = SECOND / 2;
const FOUND_AT_ONCE = 64;
/** How far a reader looks past other workspaces' backlog for its own. */
const LOOKED_THROUGH = 2_000;

interface Key {
  workspaceId: number;
  id: number;
}

/** Records whatever time, settings or access have done to one proposal. */
export function catchUpProposal(store: Store, { workspaceId, id }: Key) {
  return enqueue(store, { actor: systemIn(workspaceId), id, command: { type: "catch_up" } });
}

/** Those that have been due longest, in one workspace or in any. */
function findDue(store: Store, onlyIn?: number) {
  return store.query<Key & { bytes: number }>(
    store.read,
    `SELECT "workspaceId", "id", COALESCE((
       SELECT MAX(${REVISION_BYTES_SQL}) FROM "Revision" WHERE "workspaceId" = due."workspaceId" AND "proposalId" = due."id"
     ), 0) AS "bytes"
     FROM (SELECT "workspaceId", "id" FROM "Proposal" WHERE "dueAt" <= ? ORDER BY "dueAt" LIMIT ?) AS due
     ${onlyIn ? `WHERE "workspaceId" = ?` : ""} LIMIT ${FOUND_AT_ONCE}`,
    [store.time(store.clock.now()), ...(onlyIn ? [LOOKED_THROUGH, onlyIn] : [FOUND_AT_ONCE])],
  );
}

async function catchUpAll(store: Store, due: Key[]): Promise<void> {
  await Promise.all(
    due.map(({ workspaceId, id }) =>
      catchUpProposal(store, { workspaceId, id }).catch((error) => {
        if (isOutage(error)) throw error;
        log.error({ err: error, workspace: workspaceId, proposal: id }, "Could not bring a proposal up to date");
        return postpone(store, { workspaceId, id }, "dueAt");
      }),
    ),
  );
}

/** For a list or a count that is about to be read. It waits for a little work at most, and leaves the rest to the worker. */
export async function catchUpDue(store: Store, workspaceId: number): Promise<void> {
  const own = (await findDue(store, workspaceId)).filter(({ bytes }) => bytes < LARGE_REVISION);
  const [first = []] = batchesOf(own, ({ bytes }) => bytes, FOUND_AT_ONCE);
  await catchUpAll(store, first).catch((error) => log.warn({ err: error }, "Could not bring a list up to date"));
}

/** Every node runs one. They need no leader, because catching up twice changes nothing. */
export async function runCatchUpWorker(store: Store, signal: AbortSignal): Promise<void> {
  const pause = (milliseconds: number) => sleep(milliseconds, undefined, { signal }).catch(() => {});
  while (!signal.aborted) {
    try {
      const due = await findDue(store);
      for (const batch of batchesOf(due, ({ bytes }) => bytes, FOUND_AT_ONCE)) {
        if (signal.aborted) return;
        const startedAt = performance.now();
        await catchUpAll(store, batch);
        // Parsing holds the thread, so requests get as much time again.
        if (batch.some(({ bytes }) => bytes >= LARGE_REVISION)) await pause(performance.now() - startedAt);
      }
      if (due.length === FOUND_AT_ONCE) continue;
    } catch (error) {
      log.warn({ err: error }, "The worker could not reach the database");
    }
    await pause(INTERVAL);
  }
}
