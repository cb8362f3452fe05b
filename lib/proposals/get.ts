import type { Actor } from "../core/actor";
import { noSuchProposal } from "../core/lifecycle/guards";
import { canSee } from "../core/lifecycle/visibility";
import { requirePermission } from "../core/permissions";
import type { Store } from "../store/store";
import { asOf, currentSnapshot } from "../workspace/snapshot";
import type { Loaded } from "./present";
import { idOf, type Reference } from "./reference";
import { visit } from "./worker";
import { parseState } from "./writer/tables";

export async function getProposal(store: Store, caller: Actor, reference: Reference): Promise<Loaded> {
  const { workspaceId } = caller;
  const snapshot = await currentSnapshot(store, workspaceId);
  const actor = asOf(snapshot, caller);
  requirePermission(actor, "read");
  const id = idOf(reference);
  const row = await store.read.proposal.findUnique({
    where: { workspaceId_id: { workspaceId, id } },
    select: { state: true, dueAt: true },
  });
  if (!row) throw noSuchProposal();

  // Nobody is told "approved" about something that has expired, however far behind the worker is.
  const isDue = row.dueAt !== null && row.dueAt.getTime() <= store.clock.now();
  const loaded = isDue ? await visit(store, { workspaceId, id }) : { proposal: parseState(row), snapshot };
  if (!canSee(actor, loaded.proposal)) throw noSuchProposal();
  return loaded;
}
