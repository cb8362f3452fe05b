import type { Actor } from "../core/actor";
import {
  parseStored,
  type RevisionContent,
  readEnvelope,
  type SentEnvelope,
  stageRevision,
} from "../core/envelope/revision";
import { rework } from "../core/envelope/rework";
import { closedObject, integerBetween, jsonObject, listOf, optional, parseInput, revisionHash } from "../core/fields";
import { refuseForStatus, requireHash, requireOwnership } from "../core/lifecycle/guards";
import { REVISABLE } from "../core/lifecycle/status";
import { LIMITS } from "../core/limits";
import { requirePermission } from "../core/permissions";
import { Refusal, refuseField } from "../core/refusal";
import type { Staging } from "../core/targets/staging";
import type { Store } from "../store/store";
import { requireTarget } from "../targets/registry";
import { decideProposal } from "./decide";
import { getProposal, loadProposal } from "./get";
import { contentOf, type Loaded } from "./present";
import type { Reference } from "./reference";
import { runCommand } from "./run-command";
import { revisionFrom, stage, stageInverse } from "./stage";
import { scopedKey } from "./submit";

const revisionInput = closedObject({
  hash: revisionHash,
  envelope: optional(jsonObject),
  leave_out: optional(listOf(integerBetween(0, LIMITS.changes), LIMITS.changes)),
});

/** Edits, restages, renews or leaves rows out. The new revision is staged here, and the writer takes it only if `hash` is still current. */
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
  requireHash(proposal, hash);

  if (!REVISABLE.includes(proposal.status)) throw refuseForStatus(proposal);

  const content = await contentOf(store, loaded);
  const { sent, changed, ...reworked } = rework(
    readEnvelope(content.envelope),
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
  if (leftOut.size > 0 && (changed || actor.type !== "user"))
    throw refuseField("leave_out", "A reviewer leaves rows out, in a revision of its own.");
  const staged =
    leftOut.size > 0
      ? narrow(store, loaded, content, sent, leftOut)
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

async function restage(
  store: Store,
  actor: Actor,
  { proposal, snapshot }: Loaded,
  sent: SentEnvelope,
  changed: boolean,
  previous: string | undefined,
) {
  const { agent, tenant, principal, follows } = proposal;
  if (follows?.as !== "undo") return stage(store, snapshot, sent, { agent: agent.name, tenant, principal }, previous);
  if (changed) throw refuseField("envelope", "An undo cannot be edited. Restage it, or leave rows out.");
  return revisionFrom(
    snapshot,
    sent,
    proposal,
    await stageInverse(store, await loadProposal(store, actor, follows.id), previous),
  );
}

/** Nothing is read again, so the rows that stay are exactly those that the reviewer saw. */
function narrow(
  store: Store,
  { proposal, snapshot }: Loaded,
  content: RevisionContent,
  sent: SentEnvelope,
  positions: Set<number>,
) {
  const { title, reversible } = proposal.revision;
  if (content.sealed === null)
    throw refuseField("leave_out", "Rows can be left out only where the server has read them.");
  const read = { changes: parseStored(content.changes), evidence: parseStored(content.evidence) } as Pick<
    Staging,
    "changes" | "evidence"
  >;
  if ([...positions].some((position) => position >= read.changes.length))
    throw refuseField("leave_out", `Positions in changes run from 0 to ${read.changes.length - 1}.`);
  if (positions.size === read.changes.length)
    throw refuseField("leave_out", "That leaves no row. Reject the proposal instead.");

  const staging = { ...read, sealed: content.sealed, title, reversible: reversible !== false };
  // Its own fingerprint, so that the writer refuses it if the capability has changed since.
  return stageRevision(sent, proposal, {
    ...requireTarget(store, snapshot, proposal.target).leaveOut(staging, positions),
    target: content.target,
  });
}

/** The edit stands even when the approval does not, as when it brings in a rule that the editor has not seen. */
export async function reviseAndApprove(
  store: Store,
  actor: Actor,
  reference: Reference,
  input: Record<string, unknown>,
) {
  const { reason, ...revision } = input;
  const { policy: before } = (await getProposal(store, actor, reference)).proposal;
  const revised = await reviseProposal(store, actor, reference, revision);
  const {
    policy,
    revision: { hash },
  } = revised.proposal;
  if (revision.envelope && revised.content?.sealed)
    return { ...revised, notApproved: "Look at the rows that it now changes, then approve." };
  const newRule = policy.rules.find(
    ({ name, outcome }) => outcome !== "allow" && !before.rules.some((rule) => rule.name === name),
  );
  if (newRule) return { ...revised, notApproved: `It is not approved, because rule ${newRule.name} now applies.` };
  try {
    return await decideProposal(store, actor, reference, { verdict: "approve", hash, reason });
  } catch (error) {
    if (error instanceof Refusal) return { ...revised, notApproved: `It is not approved. ${error.message}` };
    throw error;
  }
}
