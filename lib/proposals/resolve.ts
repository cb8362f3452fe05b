import type { Actor } from "../core/actor";
import { closedObject, note, oneOf, optional, parseInput, revisionHash } from "../core/fields";
import type { Reference } from "../core/lifecycle/reference";
import { requirePermission } from "../core/permissions";
import type { Store } from "../store/store";
import { runCommand } from "../writer/run-command";

export const resolutionInput = closedObject({
  outcome: oneOf(["succeeded", "failed"]),
  reason: note.regex(/\S/, "Say how you know."),
  hash: optional(revisionHash),
});

/** A person says what became of a proposal whose outcome is unknown. */
export async function resolveProposal(store: Store, actor: Actor, reference: Reference, input: unknown) {
  requirePermission(actor, "resolve");
  return runCommand(store, actor, reference, { type: "resolve", ...parseInput(resolutionInput, input) });
}
