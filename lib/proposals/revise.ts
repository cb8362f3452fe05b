import type { Actor } from "../core/actor";
import { scopedKey } from "../core/envelope/key";
import { fingerprintOf } from "../core/envelope/revision";
import { rework } from "../core/envelope/rework";
import { closedObject, jsonObject, listOf, optional, parseInput, revisionHash, text } from "../core/fields";
import { isRevoked } from "../core/lifecycle/catch-up";
import { refuseForStatus, requireHash, requireOwnership, requireStatus } from "../core/lifecycle/guards";
import type { Reference } from "../core/lifecycle/reference";
import { KEY_WAS_REVOKED } from "../core/lifecycle/revise";
import { rowChoicesOf } from "../core/lifecycle/row-choices";
import { REVISABLE } from "../core/lifecycle/status";
import { requireTargetScope } from "../core/lifecycle/submit";
import { LIMITS } from "../core/limits";
import { requirePermission } from "../core/permissions";
import { refuseField } from "../core/refusal";
import { callbackFor } from "../core/settings/callbacks";
import { sentEnvelopeOf } from "../store/revisions";
import type { Store } from "../store/store";
import { whyNotOffered } from "../targets/find";
import type { Loaded } from "../workspace/loaded";
import { contentOf } from "../workspace/loaded";
import { runCommand } from "../writer/run-command";
import { getProposal } from "./get";
import { rowPositions, statusSeen } from "./inputs";
import { narrow, restage, withRowsPutBack } from "./restage";
import { chooseProposalRows } from "./row-choices";

export const revisionInput = closedObject({
  hash: revisionHash,
  envelope: optional(jsonObject),
  leave_out: rowPositions,
  put_back: optional(listOf(text, 3 * LIMITS.changes)),
  if_status: statusSeen,
});

/** Why a person's renewal or edit would be refused whatever it held, as far as is known without reading the target. */
export function whyCannotRevise({ proposal, snapshot }: Loaded): string | null {
  const { agent, target, revision } = proposal;
  if (isRevoked(proposal, snapshot)) return KEY_WAS_REVOKED;
  if (revision.callback && !callbackFor(snapshot.policy, revision.callback)) {
    return "Its callback_url is no longer among the callbacks in the settings.";
  }
  if (proposal.follows?.as === "undo") return null;
  return whyNotOffered(snapshot.policy, agent.name, target, revision.operation)?.message ?? null;
}

/** Edits, restages, renews or leaves rows out. The writer takes the new revision only if `hash` is still current. */
export async function reviseProposal(
  store: Store,
  actor: Actor,
  reference: Reference,
  input: unknown,
): Promise<Loaded> {
  requirePermission(actor, "revise");
  const {
    hash,
    envelope,
    leave_out: positions = [],
    put_back: names = [],
    if_status: ifStatus,
  } = parseInput(revisionInput, input);
  const loaded = await getProposal(store, actor, reference);
  const { proposal } = loaded;
  requireOwnership(actor, "revise", proposal);
  if (actor.type === "agent") requireTargetScope(actor, proposal.target);
  requireHash(proposal, hash);
  requireStatus(proposal, actor, ifStatus);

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
  if (names.length > 0 && (leftOut.size > 0 || actor.type !== "user")) {
    throw refuseField("put_back", "A reviewer puts rows back, in a revision that leaves none out.");
  }
  const previous = names.length > 0 ? withRowsPutBack(store, loaded, content, new Set(names)) : content.sealed;
  const staged =
    leftOut.size > 0
      ? await narrow(store, loaded, content, sent, leftOut)
      : await restage(store, actor, loaded, sent, changed, previous ?? undefined);
  const diffOutdated =
    (reworked.diffOutdated && content.sealed === null) ||
    (proposal.revision.diffOutdated && !sent.envelope.changes && (!changed || actor.type === "user"));

  // Indexed as a thing that it touches, so that the same action is known if it is rejected and sent again.
  const fingerprint = changed ? fingerprintOf(sent.envelope, proposal.agent.name, proposal) : undefined;
  const revised = await runCommand(store, actor, proposal.id, {
    type: "revise",
    hash,
    staged: fingerprint ? { ...staged, touches: [...staged.touches, fingerprint] } : staged,
    fingerprint,
    changed,
    diffOutdated,
    leftOut: leftOut.size,
    putBack: new Set(names).size,
    ifStatus,
  });
  // Whoever puts a row back wants it in, though they once unticked it.
  const isUnticked = actor.type === "user" && revised.proposal.status === "pending" && rowChoicesOf(proposal, actor);
  if (isUnticked && names.length > 0)
    await chooseProposalRows(store, actor, proposal.id, { rows: names, included: true });
  return { ...revised, content: staged.content };
}
