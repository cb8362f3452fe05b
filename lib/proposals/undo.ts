import type { Actor } from "../core/actor";
import { acceptedEnvelope } from "../core/envelope/revision";
import { closedObject, note, optional, parseInput } from "../core/fields";
import { successOf } from "../core/lifecycle/execution";
import { refuse, requireOwnership } from "../core/lifecycle/guards";
import type { Reference } from "../core/lifecycle/reference";
import { requireTargetScope } from "../core/lifecycle/submit";
import { requirePermission } from "../core/permissions";
import { undoKeyOf } from "../store/proposals";
import { sentEnvelopeOf } from "../store/revisions";
import type { Store } from "../store/store";
import { traitsOf } from "../targets/registry";
import { contentOf } from "../workspace/loaded";
import { getProposal } from "./get";
import { revisionFrom, stageInverse } from "./stage";
import { openOnce } from "./submit";

export const undoInput = closedObject({ reason: optional(note) });

/** Proposes the inverse of an executed proposal, or answers with the one that is already open. */
export async function undoProposal(store: Store, actor: Actor, reference: Reference, input: unknown) {
  requirePermission(actor, "undo");
  const { reason = null } = parseInput(undoInput, input);
  const loaded = await getProposal(store, actor, reference);
  const { proposal, snapshot } = loaded;
  requireOwnership(actor, "undo", proposal);
  if (actor.type === "agent") requireTargetScope(actor, proposal.target);
  if (!traitsOf(proposal.revision.kind).canUndo) {
    throw refuse(proposal, "wrong_executor", "The server cannot undo a change to this kind of target.");
  }
  if (proposal.status !== "executed" || !successOf(proposal)?.writtenHash) {
    throw refuse(proposal, "already_decided", "Only a proposal that was executed, with a receipt, can be undone.");
  }

  const key = undoKeyOf(proposal.id);
  return openOnce(store, actor, { key, fingerprint: key, undoes: proposal }, async () => {
    const staging = await stageInverse(store, loaded);
    // The same operation and arguments, so that the rules that guard the change guard its inverse too.
    const { target_system = null, action = null } = sentEnvelopeOf(await contentOf(store, loaded)).json;
    const sent = acceptedEnvelope({
      summary: staging.title,
      reason,
      target_system,
      action,
      metadata: { undoes: proposal.id },
    });
    return revisionFrom(snapshot, sent, proposal, staging);
  });
}
