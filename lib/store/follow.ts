import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../core/time";
import { Alarm } from "./alarm";
import type { ChainedEvent } from "./chain";
import { log } from "./log";
import type { Store } from "./store";
import { type LockedWorkspace, withWorkspace } from "./write";

const IDLE_POLL = SECOND;
/** Under load, a follower then takes many events in each of its transactions, and few turns from the writer. */
const REST = SECOND / 10;

const PATIENT_REST = SECOND / 2;

/** A column of the workspace's row that says how far one follower has come. */
type Cursor = "notifiedSeq" | "indexedSeq" | "talliedSeq";

export interface Stretch {
  workspaceId: number;
  /** The last event that has been dealt with. */
  after: number;
  head: number;
}

export interface Step {
  /** The last event that this step deals with. */
  through: number;
  save?(workspace: LockedWorkspace): Promise<void>;
}

export interface Follower {
  cursor: Cursor;
  /** Nobody waits for it, so while requests keep coming it falls behind rather than slow them. */
  isPatient?: true;
  /** Reads some events, without the lock. What it saves commits with the cursor, so each event counts once. */
  step(store: Store, stretch: Stretch): Promise<Step>;
}

/** Takes one step in each log that has moved on, and says whether any is still ahead. */
export async function followOnce(store: Store, { cursor, step }: Follower, onlyIn?: number): Promise<boolean> {
  const behind = await store.query<Stretch>(
    store.read,
    `SELECT "id" AS "workspaceId", "${cursor}" AS "after", "lastSeq" AS "head" FROM "Workspace" WHERE "${cursor}" < "lastSeq"`,
    [],
  );
  let isBehind = false;
  for (const stretch of behind.filter(({ workspaceId }) => (onlyIn ?? workspaceId) === workspaceId)) {
    try {
      const { through, save } = await step(store, stretch);
      await withWorkspace(store, stretch.workspaceId, async (workspace) => {
        const where = { id: workspace.id, [cursor]: stretch.after };
        const { count } = await workspace.db.workspace.updateMany({ where, data: { [cursor]: through } });
        // Otherwise another node has taken this step.
        if (count > 0) await save?.(workspace);
      });
      isBehind ||= through < stretch.head;
    } catch (error) {
      log.error({ err: error, cursor, workspace: stretch.workspaceId }, "Could not follow one workspace's log");
    }
  }
  return isBehind;
}

/** Every node runs each follower, and none leads. */
export async function runFollower(store: Store, follower: Follower, signal: AbortSignal): Promise<void> {
  const alarm = new Alarm();
  store.feed.alarms.add(alarm);
  signal.addEventListener("abort", () => alarm.ring());
  while (!signal.aborted) {
    try {
      if (await followOnce(store, follower)) {
        await (follower.isPatient && alarm.hasRung() ? sleep(PATIENT_REST) : nextTurn());
        continue;
      }
    } catch (error) {
      log.warn({ err: error, cursor: follower.cursor }, "Could not follow the audit log; trying again shortly");
    }
    await sleep(follower.isPatient ? PATIENT_REST : REST);
    await alarm.sleep(IDLE_POLL);
  }
}

export type LoggedEvent = Pick<ChainedEvent, "type" | "at" | "actorType" | "proposalId" | "data">;

export function eventsBetween(store: Store, workspaceId: number, after: number, through: number) {
  return store.query<LoggedEvent>(
    store.read,
    `SELECT "type", ${store.millisecondsSql('"at"')} AS "at", "actorType", "proposalId", "data" FROM "Event"
     WHERE "workspaceId" = ? AND "seq" > ? AND "seq" <= ? ORDER BY "seq"`,
    [workspaceId, after, through],
  );
}
