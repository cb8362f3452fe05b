import type { Actor } from "../core/actor";
import type { EventType, NewEvent } from "../core/event";
import type { EventData } from "../core/event-data";
import { by } from "../core/lifecycle/draft";
import { type Permission, requirePermission } from "../core/permissions";
import type { Prisma } from "../store/database";
import type { Store } from "../store/store";
import { type LockedWorkspace, withWorkspace } from "../store/write";
import { asOf, lockedSnapshot, type Snapshot } from "./snapshot";

/** Runs a change to members, keys or settings under the workspace's lock, with the actor's access as it is there. */
export function administer<Result>(
  store: Store,
  actor: Actor,
  permission: Permission,
  change: (workspace: LockedWorkspace, snapshot: Snapshot) => Promise<Result>,
): Promise<Result> {
  return withWorkspace(store, actor.workspaceId, async (workspace) => {
    const snapshot = await lockedSnapshot(workspace);
    requirePermission(asOf(snapshot, actor), permission);
    return change(workspace, snapshot);
  });
}

export function logAction<Type extends EventType>(
  workspace: LockedWorkspace,
  actor: Actor,
  type: Type,
  data: EventData[Type],
): void {
  workspace.log({ type, ...by(actor), data } as NewEvent);
}

/** Logs a change to what a snapshot holds, so that every node drops its copy before the next request. */
export const logChange: typeof logAction = (workspace, actor, type, data) => {
  workspace.version += 1;
  logAction(workspace, actor, type, data);
};

/** Asks the worker to look at proposals that a change may affect. Commands on them check for themselves anyway. */
export async function revisit(workspace: LockedWorkspace, where: Prisma.ProposalWhereInput): Promise<void> {
  await workspace.db.proposal.updateMany({
    where: { ...where, workspaceId: workspace.id },
    data: { dueAt: new Date(0) },
  });
}
