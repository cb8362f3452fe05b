import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { TypedData } from "../core/event";
import { SECOND } from "../core/time";
import type { ChainedEvent } from "./chain";
import { typedDataOf } from "./chain";
import { log } from "./log";
import type { Store } from "./store";
import { WakeSignal } from "./wake-signal";
import { type LockedWorkspace, withWorkspace } from "./write";

const IDLE_POLL = SECOND;
/** Under load, a follower then takes many events in each of its transactions, and few turns from the writer. */
const REST = SECOND / 10;

const LOW_PRIORITY_PAUSE = SECOND / 2;

/** A column of the workspace's row that says how far one follower has come. */
type Cursor = "notifiedSeq" | "indexedSeq" | "countedSeq";

interface LogRange {
  workspaceId: number;
  /** The last event that has been dealt with. */
  after: number;
  head: number;
}

interface Step {
  /** The last event that this step deals with. */
  through: number;
  save?(workspace: LockedWorkspace): Promise<void>;
}

export interface Follower {
  cursor: Cursor;
  /** Nobody waits for it, so while requests keep coming it falls behind rather than slow them. */
  isLowPriority?: true;
  /** Reads some events, without the lock. What it saves commits with the cursor, so each event counts once. */
  step(store: Store, range: LogRange): Promise<Step>;
}

/** Takes one step in each log that has moved on, and says whether any is still ahead. */
export async function followOnce(store: Store, { cursor, step }: Follower, onlyIn?: number): Promise<boolean> {
  const behind = await store.query<LogRange>(
    store.read,
    `SELECT "id" AS "workspaceId", "${cursor}" AS "after", "lastSeq" AS "head" FROM "Workspace" WHERE "${cursor}" < "lastSeq"`,
    [],
  );
  let isBehind = false;
  for (const range of behind.filter(({ workspaceId }) => (onlyIn ?? workspaceId) === workspaceId)) {
    try {
      const { through, save } = await step(store, range);
      await withWorkspace(store, range.workspaceId, async (workspace) => {
        const where = { id: workspace.id, [cursor]: range.after };
        const { count } = await workspace.db.workspace.updateMany({ where, data: { [cursor]: through } });
        // Otherwise another node has taken this step.
        if (count > 0) await save?.(workspace);
      });
      isBehind ||= through < range.head;
    } catch (error) {
      log.error({ err: error, cursor, workspace: range.workspaceId }, "Could not follow one workspace's log");
    }
  }
  return isBehind;
}

/** Every node runs each follower, and none leads. */
export async function runFollower(store: Store, follower: Follower, signal: AbortSignal): Promise<void> {
  const wakeSignal = new WakeSignal();
  store.feed.wakeSignals.add(wakeSignal);
  signal.addEventListener("abort", () => wakeSignal.wake());
  while (!signal.aborted) {
    try {
      if (await followOnce(store, follower)) {
        await (follower.isLowPriority && wakeSignal.wasWoken() ? sleep(LOW_PRIORITY_PAUSE) : nextTurn());
        continue;
      }
    } catch (error) {
      log.warn({ err: error, cursor: follower.cursor }, "Could not follow the audit log; trying again shortly");
    }
    await sleep(follower.isLowPriority ? LOW_PRIORITY_PAUSE : REST);
    await wakeSignal.sleep(IDLE_POLL);
  }
}

type EventColumns = Pick<ChainedEvent, "at" | "actorType" | "proposalId">;
export type LoggedEvent = EventColumns & TypedData;

export async function eventsBetween(
  store: Store,
  workspaceId: number,
  after: number,
  through: number,
): Promise<LoggedEvent[]> {
  const rows = await store.query<ChainedEvent>(
    store.read,
    `SELECT "type", ${store.millisecondsSql('"at"')} AS "at", "actorType", "proposalId", "data", "format" FROM "Event"
     WHERE "workspaceId" = ? AND "seq" > ? AND "seq" <= ? ORDER BY "seq"`,
    [workspaceId, after, through],
  );
  return rows.map((row) => ({ at: row.at, actorType: row.actorType, proposalId: row.proposalId, ...typedDataOf(row) }));
}
