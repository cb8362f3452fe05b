import type { Actor } from "../core/actor";
import { closedObject, note, optional, parseInput, revisionHash } from "../core/fields";
import type { Reference } from "../core/lifecycle/reference";
import { requirePermission } from "../core/permissions";
import type { Store } from "../store/store";
import { runCommand } from "../writer/run-command";

export const withdrawalInput = closedObject({ reason: optional(note), hash: optional(revisionHash) });

export async function withdrawProposal(store: Store, actor: Actor, reference: Reference, input: unknown) {
  requirePermission(actor, "withdraw");
  return runCommand(store, actor, reference, { type: "withdraw", ...parseInput(withdrawalInput, input) });
}
