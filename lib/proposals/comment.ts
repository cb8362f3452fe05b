import type { Actor } from "../core/actor";
import { closedObject, note, parseInput } from "../core/fields";
import { requirePermission } from "../core/permissions";
import type { Store } from "../store/store";
import type { Reference } from "./reference";
import { runCommand } from "./run-command";

const commentInput = closedObject({ text: note.regex(/\S/, "Must not be empty.") });

export async function commentOnProposal(store: Store, actor: Actor, reference: Reference, input: unknown) {
  requirePermission(actor, "comment");
  return runCommand(store, actor, reference, { type: "comment", ...parseInput(commentInput, input) });
}
