import type { Actor } from "../core/actor";
import { scopedKey } from "../core/envelope/key";
import { rework } from "../core/envelope/rework";
import { closedObject, integerBetween, jsonObject, listOf, optional, parseInput, revisionHash } from "../core/fields";
import { refuseForStatus, requireHash, requireOwnership } from "../core/lifecycle/guards";
import type { Reference } from "../core/lifecycle/reference";
import { REVISABLE } from "../core/lifecycle/status";
import { requireTargetScope } from "../core/lifecycle/submit";
import { LIMITS } from "../core/limits";
import { requirePermission } from "../core/permissions";
import { refuseField } from "../core/refusal";
import { sentEnvelopeOf } from "../store/revisions";
import type { Store } from "../store/store";
import type { Loaded } from "../workspace/loaded";
import { contentOf } from "../workspace/loaded";
import { runCommand } from "../writer/run-command";
import { getProposal } from "./get";
import { narrow, restage } from "./restage";

export const revisionInput = closedObject({
  hash: revisionHash,
  envelope: optional(jsonObject),
  leave_out: optional(listOf(integerBetween(0, LIMITS.changes), LIMITS.changes)),
});

/** Edits, restages, renews or leaves rows out. The writer takes the new revision only if `hash` is still current. */
export async function reviseProposal(
  store: Store,
  actor: Actor,
  reference: Reference,
  input: unknown,
): Promise<Loaded> {
  requirePermission(actor, "revise");
  const { hash, envelope, leave_out: positions = [] } = parseInput(revisionInput, input);
  const loaded = await getProposal(store, actor, reference);
  const { proposal } = loaded;
  requireOwnership(actor, "revise", proposal);
  if (actor.type === "agent") requireTargetScope(actor, proposal.target);
  requireHash(proposal, hash);

  if (!REVISABLE.includes(proposal.status)) throw refuseForStatus(proposal);

  const content = await contentOf(store, loaded);
  const { sent, changed, ...reworked } = rework(
    sentEnvelopeOf(content),
    envelope,
    actor.type === "user",
    store.clock.now(),
  );
  if (
    sent.envelope.idempotency_key &&
    scopedKey({ name: proposal.agent.name, tenant: proposal.tenant }, sent.envelope) !== proposal.key
  ) {
    throw refuseField("envelope.idempotency_key", "A revision keeps its idempotency key.");
  }
  const leftOut = new Set(positions);
  if (leftOut.size > 0 && (changed || actor.type !== "user")) {
    throw refuseField("leave_out", "A reviewer leaves rows out, in a revision of its own.");
  }
  const staged =
    leftOut.size > 0
      ? await narrow(store, loaded, content, sent, leftOut)
      : await restage(store, actor, loaded, sent, changed, content.sealed ?? undefined);
  const diffOutdated =
    (reworked.diffOutdated && content.sealed === null) ||
    (proposal.revision.diffOutdated && !sent.envelope.changes && (!changed || actor.type === "user"));

  const revised = await runCommand(store, actor, proposal.id, {
    type: "revise",
    hash,
    staged,
    changed,
    diffOutdated,
    leftOut: leftOut.size,
  });
  return { ...revised, content: staged.content };
}
