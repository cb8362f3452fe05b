import type { Actor } from "../core/actor";
import { closedObject, note, parseInput } from "../core/fields";
import type { Reference } from "../core/lifecycle/reference";
import { requirePermission } from "../core/permissions";
import type { Store } from "../store/store";
import { runCommand } from "../writer/run-command";

export const commentInput = closedObject({ text: note.regex(/\S/, "Must not be empty.") });

export async function commentOnProposal(store: Store, actor: Actor, reference: Reference, input: unknown) {
  requirePermission(actor, "comment");
  return runCommand(store, actor, reference, { type: "comment", ...parseInput(commentInput, input) });
}
