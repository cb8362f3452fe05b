import type { Actor } from "../core/actor";
import { noSuchProposal } from "../core/lifecycle/guards";
import { dueAt } from "../core/lifecycle/proposal";
import type { Reference } from "../core/lifecycle/reference";
import { idOf } from "../core/lifecycle/reference";
import { canSee } from "../core/lifecycle/visibility";
import { requirePermission } from "../core/permissions";
import { parseState } from "../store/proposals";
import type { Store } from "../store/store";
import type { Loaded } from "../workspace/loaded";
import { asOf, currentSnapshot } from "../workspace/snapshot";
import { catchUpProposal } from "../writer/catch-up";

/** The proposal as it now stands. The caller must still check what the actor may do with it. */
export async function loadProposal(store: Store, actor: Actor, reference: Reference): Promise<Loaded> {
  const { workspaceId } = actor;
  const snapshot = await currentSnapshot(store, workspaceId);
  asOf(snapshot, actor);
  const id = idOf(reference);
  const row = await store.read.proposal.findFirst({
    where: { workspaceId, id },
    select: { state: true, dueAt: true },
  });
  if (!row) throw noSuchProposal();

  // Nobody is told "approved" about something that has expired, however far behind the worker is.
  const proposal = parseState(row);
  const isDue = [row.dueAt?.getTime(), dueAt(proposal)].some((time) => time != null && time <= store.clock.now());
  return isDue ? catchUpProposal(store, { workspaceId, id }) : { proposal, snapshot };
}

export async function getProposal(store: Store, actor: Actor, reference: Reference): Promise<Loaded> {
  requirePermission(actor, "read");
  const loaded = await loadProposal(store, actor, reference);
  if (!canSee(actor, loaded.proposal)) throw noSuchProposal();
  return loaded;
}
