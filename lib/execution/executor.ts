import { setTimeout as sleep } from "node:timers/promises";
import { systemIn } from "../core/actor";
import { Refusal } from "../core/refusal";
import { SECOND } from "../core/time";
import { log } from "../store/log";
import { isOutage } from "../store/outage";
import { postpone } from "../store/proposals";
import { LARGE_REVISION, revisionSizes } from "../store/sizes";
import type { Store } from "../store/store";
import { catchUpProposal } from "../writer/catch-up";
import { executorSignalOf } from "../writer/queue";
import { runCommand } from "../writer/run-command";
import { attempt, recover } from "./attempt";

const INTERVAL = SECOND / 2;
/** Fewer than a target's connections, so that staging is never starved by commits. */
const RUNS_PER_TARGET = 3;
const FOUND_AT_ONCE = 50;
/** Each holds its parsed revision for as long as its target takes. Small proposals do not count. */
const LARGE_RUNS = 2;

interface Job {
  workspaceId: number;
  id: number;
  target: string;
  isLarge?: boolean;
}

async function isLarge(store: Store, { workspaceId, id }: Job): Promise<boolean> {
  return ((await revisionSizes(store, workspaceId, [id])).get(id) ?? 0) >= LARGE_REVISION;
}

async function carryOut(store: Store, job: Job): Promise<void> {
  const loaded = await catchUpProposal(store, job);
  const { execution, revision } = loaded.proposal;
  if (!execution.next || execution.next.at > store.clock.now()) return;
  if (execution.next.type !== "start") {
    if (!(await recover(store, loaded))) await sleep(SECOND);
    return;
  }
  const system = systemIn(job.workspaceId);
  try {
    await attempt(store, system, loaded, {});
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // This changes nothing when the refusal was that another node, or a rejection, came first.
    await runCommand(store, system, job.id, { type: "defer", hash: revision.hash, reason: error.message });
  }
}

/**
 * Runs what is approved on server-side targets, and recovers what was cut off. Every node runs one; the
 * writer picks the winner.
 */
export async function runExecutor(store: Store, signal: AbortSignal): Promise<void> {
  const wakeSignal = executorSignalOf(store);
  const running = new Map<Job, Promise<void>>();
  /** Large ones that wait for another to end. */
  const held: Job[] = [];
  const isFull = ({ workspaceId, target }: Job) =>
    [...running.keys()].filter((job) => job.workspaceId === workspaceId && job.target === target).length >=
    RUNS_PER_TARGET;
  signal.addEventListener("abort", () => wakeSignal.wake());

  function begin(job: Job): void {
    const work = carryOut(store, job).catch(async (error) => {
      log.error({ err: error }, "Could not execute a proposal; trying again shortly");
      if (!isOutage(error)) await postpone(store, job, "nextStepAt").catch(() => {});
      await sleep(SECOND);
    });
    running.set(
      job,
      work.finally(() => {
        running.delete(job);
        if (job.isLarge) held.length = 0;
        wakeSignal.wake();
      }),
    );
  }

  while (!signal.aborted) {
    try {
      // A full target is left out of the query, or its backlog would hide every other target's work.
      const busy = [...running.keys(), ...held].map((job) =>
        isFull(job)
          ? { workspaceId: job.workspaceId, target: job.target }
          : { workspaceId: job.workspaceId, id: job.id },
      );
      const due = await store.read.proposal.findMany({
        where: { nextStepAt: { lte: new Date(store.clock.now()) }, NOT: busy },
        select: { workspaceId: true, id: true, target: true },
        orderBy: { nextStepAt: "asc" },
        take: FOUND_AT_ONCE,
      });
      for (const job of due) {
        if (isFull(job)) continue;
        const sized = { ...job, isLarge: await isLarge(store, job) };
        if (sized.isLarge && [...running.keys()].filter((other) => other.isLarge).length >= LARGE_RUNS) held.push(job);
        else begin(sized);
      }
      if (due.length === FOUND_AT_ONCE) continue;
    } catch (error) {
      log.warn({ err: error }, "The executor could not reach the database");
    }
    await wakeSignal.sleep(INTERVAL);
  }
  await Promise.all(running.values());
}
