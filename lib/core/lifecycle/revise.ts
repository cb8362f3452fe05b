import type { Actor } from "../actor";
import type { StagedRevision } from "../envelope/revision";
import { applyOutcome, beginRevision, describePolicy } from "./begin-revision";
import { by, type Draft } from "./draft";
import { successOf } from "./execution";
import { alreadyExecuted, refuse, refuseForStatus, requireHash, requireOwnership } from "./guards";
import { personOnlyBecause } from "./keep-with-people";
import { REVISABLE } from "./status";

export interface Revise {
  type: "revise";
  /** Of the revision that this one replaces. */
  hash: string;
  staged: StagedRevision;
  /** False when the envelope is only restaged or renewed. */
  changed: boolean;
  diffOutdated: boolean;
  /** How many rows a reviewer left out. That is no edit, since it adds nothing of their own. */
  leftOut?: number;
  putBack?: number;
  /** Of the new envelope, where that has changed. */
  fingerprint?: string | undefined;
}

export const KEY_WAS_REVOKED = "The agent's key was revoked, so this proposal cannot be revised.";

export function revise(
  draft: Draft,
  actor: Actor,
  { hash, staged, changed, diffOutdated, leftOut, putBack, fingerprint }: Revise,
): void {
  const { proposal, context } = draft;
  requireOwnership(actor, "revise", proposal);
  requireHash(proposal, hash);
  if (!REVISABLE.includes(proposal.status)) throw refuseForStatus(proposal);
  if (successOf(proposal)) throw alreadyExecuted(proposal);

  // Only the agent itself, holding a new key, can stand behind what a revoked key proposed.
  const generation =
    proposal.agent.generation === null ? null : context.roster.agents.get(proposal.agent.name)?.generation;
  if (generation === undefined || (actor.type !== "agent" && generation !== proposal.agent.generation)) {
    throw refuse(proposal, "stale", KEY_WAS_REVOKED);
  }

  const editor = changed && actor.type === "user" ? actor.email : null;
  const origin = {
    agent: { ...proposal.agent, generation },
    tenant: proposal.tenant,
    personOnly:
      editor || leftOut
        ? personOnlyBecause(`A reviewer ${editor ? "edited it" : "left rows out"}`)
        : proposal.personOnly,
  };
  const previous = proposal.revision;
  const lineage = {
    number: previous.number + 1,
    edited: changed ? editor !== null : previous.edited || Boolean(leftOut),
    diffOutdated,
  };
  const { state, charges } = beginRevision(staged, lineage, origin, context);
  const editors = editor ? [...new Set([...proposal.editors, editor])] : proposal.editors;

  draft.update({ ...origin, ...state, editors, ...(fingerprint && { revisedFingerprint: fingerprint }) });
  draft.schedule(null);
  const data = {
    changed,
    replaces: previous.hash,
    operation: state.revision.operation,
    ...(previous.operation !== state.revision.operation && { previous_operation: previous.operation }),
    ...(leftOut && { left_out: leftOut }),
    ...(putBack && { put_back: putBack }),
  };
  draft.record("proposal.revised", by(actor), { ...data, ...describePolicy(draft.proposal) });
  applyOutcome(draft, charges, staged.outdated);
}
