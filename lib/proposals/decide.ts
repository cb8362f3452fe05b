import type { Actor } from "../core/actor";
import { closedObject, note, oneOf, optional, parseInput, revisionHash } from "../core/fields";
import { VERDICTS } from "../core/lifecycle/proposal";
import type { Reference } from "../core/lifecycle/reference";
import { requirePermission } from "../core/permissions";
import type { Store } from "../store/store";
import { runCommand } from "../writer/run-command";

export const decisionInput = closedObject({ verdict: oneOf(VERDICTS), hash: revisionHash, reason: optional(note) });

export async function decideProposal(store: Store, actor: Actor, reference: Reference, input: unknown) {
  requirePermission(actor, "decide");
  return runCommand(store, actor, reference, { type: "decide", ...parseInput(decisionInput, input) });
}
