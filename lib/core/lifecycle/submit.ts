import type { Actor, Agent } from "../actor";
import type { StagedRevision } from "../envelope/revision";
import { requirePermission } from "../permissions";
import { Refusal } from "../refusal";
import { FILES_TARGET } from "../targets/staging";
import { MINUTE } from "../time";
import { applyOutcome, beginRevision, describePolicy } from "./begin-revision";
import { by, type Context, Draft } from "./draft";
import { NOT_STARTED, successOf } from "./execution";
import { requireOwnership } from "./guards";
import { personOnlyBecause } from "./keep-with-people";
import type { Follows, Proposal } from "./proposal";
import { TURNED_DOWN } from "./status";
import { markCallback } from "./waiting";

const DUPLICATE_WINDOW = 10 * MINUTE;

const CAUSES = {
  takeover: (id: number) => `It takes over the key of #${id}, which was turned down`,
  possible_duplicate: (id: number) => `It repeats #${id}`,
  undo: (id: number) => `It undoes #${id}`,
};

/** Why no rule may approve a new proposal, if it follows another. */
export function personOnlyFor(follows: Follows | null): string | null {
  return follows && personOnlyBecause(CAUSES[follows.as](follows.id));
}

export interface Submission {
  staged: StagedRevision;
  key: string | null;
  fingerprint: string;
  /** The proposal that this one is the inverse of. */
  undoes?: Proposal;
}

/** Whether a submission is the holder of its key sent again. Throws when it may not have the key. */
export function isReplay(actor: Actor, submission: Omit<Submission, "staged">, holder: Proposal): boolean {
  // An attempt that only a person has called failed may yet report success, so its key stays taken.
  const isTurnedDown =
    TURNED_DOWN.includes(holder.status) &&
    holder.execution.attempts.every(({ report }) => report?.outcome === "failed");
  if (submission.undoes) {
    if (successOf(holder)) {
      throw new Refusal("already_decided", `This proposal was already undone by #${holder.id}.`, {
        status: "executed",
      });
    }
    return !isTurnedDown;
  }
  if (holder.fingerprint === submission.fingerprint) return true;
  if (isTurnedDown) return false;
  if (actor.type !== "agent" || holder.agent.name !== actor.name) {
    throw new Refusal("duplicate_action", "Another agent has already proposed an action with this idempotency key.");
  }
  throw new Refusal(
    "idempotency_key_reused",
    `This idempotency key belongs to proposal ${holder.id}, which asks for something else. Revise that one, or use a new key.`,
    { status: holder.status },
  );
}

/** An undo is filed under the agent, tenant and principal of what it undoes, whoever asks for it. */
function partiesOf(actor: Actor, undoes: Proposal | undefined, { roster }: Context) {
  const generation = actor.type === "agent" ? (roster.agents.get(actor.name)?.generation ?? 0) : null;
  if (undoes) {
    requireOwnership(actor, "undo", undoes);
    return { agent: { name: undoes.agent.name, generation }, tenant: undoes.tenant, principal: undoes.principal };
  }
  const { name, tenant, principal } = asProposer(actor);
  return { agent: { name, generation }, tenant, principal };
}

export function asProposer(actor: Actor): Agent {
  requirePermission(actor, "propose");
  if (actor.type !== "agent") throw new Error("Only agents are granted propose");
  return actor;
}

/** Files have scopes of their own, and those reach nothing else. */
export function requireTargetScope(agent: Agent, target: string): void {
  requirePermission(agent, target === FILES_TARGET ? "proposeFiles" : "proposeActions");
}

/** Opens a proposal. `earlier` is the latest one with its key or, when it has none, with its fingerprint. */
export function open(
  id: number,
  actor: Actor,
  submission: Submission,
  earlier: Proposal | undefined,
  context: Context,
): Draft {
  const { staged, key, fingerprint, undoes } = submission;
  const follows = undoes ? { id: undoes.id, as: "undo" as const } : linkTo(earlier, key, context.now);
  const origin = {
    ...partiesOf(actor, undoes, context),
    personOnly: personOnlyFor(follows),
  };
  const { state, charges } = beginRevision(staged, { number: 1, edited: false, diffOutdated: false }, origin, context);
  const { name: target, operation } = staged.envelope.target_system;
  const proposal: Proposal = {
    id,
    createdAt: context.now,
    updatedAt: context.now,
    target,
    key,
    fingerprint,
    follows,
    editors: actor.type === "user" ? [actor.email] : [],
    execution: NOT_STARTED,
    comments: 0,
    ...origin,
    ...state,
  };
  const draft = new Draft(proposal, context);
  draft.record("proposal.created", by(actor), {
    target,
    operation,
    ...describePolicy(proposal),
    ...(follows && { follows }),
  });
  applyOutcome(draft, charges, staged.outdated);
  markCallback(draft);
  return draft;
}

function linkTo(earlier: Proposal | undefined, key: string | null, now: number): Proposal["follows"] {
  if (!earlier) return null;
  if (key !== null) return { id: earlier.id, as: "takeover" };
  return now - earlier.createdAt <= DUPLICATE_WINDOW ? { id: earlier.id, as: "possible_duplicate" } : null;
}
