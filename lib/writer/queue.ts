import { setImmediate as nextTurn } from "node:timers/promises";
import { BATCH_BYTES } from "../core/batches";
import { valuesOf } from "../core/policy/cel/variables";
import { isOutage } from "../store/outage";
import { bytesOf, LARGE_REVISION } from "../store/sizes";
import { perStore, type Store } from "../store/store";
import { WakeSignal } from "../store/wake-signal";
import { withWorkspace } from "../store/write";
import { type Answer, runBatch, stagedBy, type Task } from "./batch";

const MAX_TASKS = 128;
const MAX_GATHERING_TURNS = 8;

interface Job {
  task: Task;
  resolve(answer: Answer): void;
  reject(reason: unknown): void;
}

/** A workspace has a queue exactly while its writer is running. */
const queuesOf = perStore("writer-queues", () => new Map<number, Job[]>());

/** The only way that a proposal changes. It answers after the commit. */
export function enqueue(store: Store, task: Task): Promise<Answer> {
  const staged = stagedBy(task);
  // Rules would otherwise spend their time on a large envelope under the lock.
  if (staged && bytesOf(staged.content) > LARGE_REVISION) {
    valuesOf({ envelope: staged.envelope, agent: "", tenant: null }, ["action", "changes"]);
  }
  return new Promise((resolve, reject) => {
    const { workspaceId } = task.actor;
    const queue = queuesOf(store).get(workspaceId);
    if (queue) queue.push({ task, resolve, reject });
    else void drain(store, workspaceId, [{ task, resolve, reject }]);
  });
}

async function drain(store: Store, workspaceId: number, queue: Job[]): Promise<void> {
  queuesOf(store).set(workspaceId, queue);
  while (queue.length > 0) {
    await gather(queue);
    queue.unshift(...(await commit(store, workspaceId, takeBatch(queue))));
  }
  queuesOf(store).delete(workspaceId);
}

/** A commit costs about the same for one task as for many, so wait while more are still arriving. */
async function gather(queue: Job[]): Promise<void> {
  for (let turn = 0, seen = 0; turn < MAX_GATHERING_TURNS && seen < queue.length; turn++) {
    seen = queue.length;
    await nextTurn();
  }
}

function takeBatch(queue: Job[]): Job[] {
  let count = 0;
  let size = 0;
  for (const { task } of queue) {
    if (count === MAX_TASKS || size >= BATCH_BYTES) break;
    count += 1;
    const content = stagedBy(task)?.content;
    size += content ? bytesOf(content) : 0;
  }
  return queue.splice(0, count);
}

/** Answers with the jobs that the batch did not reach. */
async function commit(store: Store, workspaceId: number, jobs: Job[]): Promise<Job[]> {
  const tasks = jobs.map((job) => job.task);
  let mayHaveCommitted = false;
  try {
    const results = await withWorkspace(store, workspaceId, async (workspace) => {
      const settled = await runBatch(workspace, tasks);
      await workspace.save();
      mayHaveCommitted = true;
      return settled;
    });
    if (results.some((result) => result.status === "fulfilled" && result.value.proposal.execution.next)) {
      executorSignalOf(store).wake();
    }
    results.forEach((result, index) => {
      if (result.status === "fulfilled") jobs[index]?.resolve(result.value);
      else jobs[index]?.reject(result.reason);
    });
    return jobs.slice(results.length);
  } catch (error) {
    if (jobs.length === 1 || mayHaveCommitted || isOutage(error)) {
      for (const job of jobs) job.reject(error);
      return [];
    }
    // The database refused something in one task. Alone, only that one fails.
    for (const job of jobs) await commit(store, workspaceId, [job]);
    return [];
  }
}

export const executorSignalOf = perStore("executor-signal", () => new WakeSignal());
