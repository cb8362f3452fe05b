import type { Actor } from "../core/actor";
import { readEnvelope, stageRevision } from "../core/envelope/revision";
import { rework } from "../core/envelope/rework";
import { closedObject, jsonObject, optional, parseInput, text } from "../core/fields";
import { requireHash, requireOwnership } from "../core/lifecycle/guards";
import { requirePermission } from "../core/permissions";
import { Refusal } from "../core/refusal";
import type { Store } from "../store/store";
import { decideProposal } from "./decide";
import { getProposal } from "./get";
import { contentOf, type Loaded } from "./present";
import type { Reference } from "./reference";
import { runCommand } from "./run-command";

const revisionInput = closedObject({ hash: text.trim(), envelope: optional(jsonObject) });

/** Edits, restages or renews. The new revision is staged here, and the writer takes it only if `hash` is still current. */
export async function reviseProposal(
  store: Store,
  actor: Actor,
  reference: Reference,
  input: unknown,
): Promise<Loaded> {
  requirePermission(actor, "revise");
  const { hash, envelope } = parseInput(revisionInput, input);
  const loaded = await getProposal(store, actor, reference);
  const { proposal } = loaded;
  requireOwnership(actor, "revise", proposal);
  requireHash(proposal, hash);

  const current = readEnvelope((await contentOf(store, loaded)).envelope);
  const { sent, changed, ...reworked } = rework(current, envelope, actor.type === "user", store.clock.now());
  const staged = stageRevision(sent, proposal);
  const diffOutdated =
    reworked.diffOutdated ||
    (proposal.revision.diffOutdated && !sent.envelope.changes && (!changed || actor.type === "user"));

  const revised = await runCommand(store, actor, proposal.id, { type: "revise", hash, staged, changed, diffOutdated });
  return { ...revised, content: staged.content };
}

/** The edit stands even when the approval does not, as when it brings in a rule that the editor has not seen. */
export async function reviseAndApprove(store: Store, actor: Actor, reference: Reference, input: unknown) {
  const { policy: before } = (await getProposal(store, actor, reference)).proposal;
  const revised = await reviseProposal(store, actor, reference, input);
  const { policy, revision } = revised.proposal;
  const newRule = policy.rules.find(
    ({ name, outcome }) => outcome !== "allow" && !before.rules.some((rule) => rule.name === name),
  );
  if (newRule) return { ...revised, notApproved: `It is not approved, because rule ${newRule.name} now applies.` };
  try {
    return await decideProposal(store, actor, reference, { verdict: "approve", hash: revision.hash });
  } catch (error) {
    if (error instanceof Refusal) return { ...revised, notApproved: `It is not approved. ${error.message}` };
    throw error;
  }
}
