import type { Actor } from "../core/actor";
import { closedObject, note, optional, parseInput, revisionHash } from "../core/fields";
import type { Reference } from "../core/lifecycle/reference";
import { requirePermission } from "../core/permissions";
import type { Store } from "../store/store";
import { runCommand } from "../writer/run-command";
import { statusSeen } from "./inputs";

export const withdrawalInput = closedObject({
  reason: optional(note),
  hash: optional(revisionHash),
  if_status: statusSeen,
});

export async function withdrawProposal(store: Store, actor: Actor, reference: Reference, input: unknown) {
  requirePermission(actor, "withdraw");
  const { if_status: ifStatus, ...fields } = parseInput(withdrawalInput, input);
  return runCommand(store, actor, reference, { type: "withdraw", ...fields, ifStatus });
}
