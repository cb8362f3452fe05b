import type { Agent } from "../actor";
import type { StagedRevision } from "../envelope/revision";
import { requirePermission } from "../permissions";
import { Refusal } from "../refusal";
import { MINUTE } from "../time";
import { applyOutcome, beginRevision, describePolicy } from "./begin-revision";
import { by, type Context, Draft } from "./draft";
import { personOnlyBecause } from "./keep-with-people";
import { type Proposal, successOf } from "./proposal";
import { TURNED_DOWN } from "./status";

const DUPLICATE_WINDOW = 10 * MINUTE;

export interface Submission {
  staged: StagedRevision;
  key: string | null;
  fingerprint: string;
}

/** Whether a submission is the holder of its key sent again. Throws when it may not have the key. */
export function isReplay(agent: Agent, submission: Submission, holder: Proposal): boolean {
  if (holder.fingerprint === submission.fingerprint) return true;
  if (TURNED_DOWN.includes(holder.status) && !successOf(holder)) return false;
  if (holder.agent.name !== agent.name) {
    throw new Refusal("duplicate_action", "Another agent has already proposed an action with this idempotency key.");
  }
  throw new Refusal(
    "idempotency_key_reused",
    `This idempotency key belongs to proposal ${holder.id}, which asks for something else. Revise that one, or use a new key.`,
    { status: holder.status },
  );
}

/** Opens a proposal. `earlier` is the latest one with its key or, when it has none, with its fingerprint. */
export function open(
  id: number,
  agent: Agent,
  submission: Submission,
  earlier: Proposal | undefined,
  context: Context,
): Draft {
  requirePermission(agent, "propose");
  const { staged, key, fingerprint } = submission;
  const follows = linkTo(earlier, key, context.now);
  const origin = {
    agent: { name: agent.name, generation: context.roster.agents.get(agent.name)?.generation ?? 0 },
    tenant: agent.tenant,
    personOnly: follows && whyPersonOnly(follows),
  };
  const { state, charges } = beginRevision(staged, { number: 1, edited: false, diffOutdated: false }, origin, context);
  const { name: target, operation } = staged.envelope.target_system;
  const proposal: Proposal = {
    id,
    createdAt: context.now,
    updatedAt: context.now,
    principal: agent.principal,
    target,
    key,
    fingerprint,
    follows,
    editors: [],
    attempts: [],
    comments: 0,
    ...origin,
    ...state,
  };
  const draft = new Draft(proposal, context);
  draft.record("proposal.created", by(agent), {
    target,
    operation,
    ...describePolicy(proposal),
    ...(follows && { follows }),
  });
  applyOutcome(draft, charges);
  return draft;
}

function linkTo(earlier: Proposal | undefined, key: string | null, now: number): Proposal["follows"] {
  if (!earlier) return null;
  if (key !== null) return { id: earlier.id, as: "takeover" };
  return now - earlier.createdAt <= DUPLICATE_WINDOW ? { id: earlier.id, as: "possible_duplicate" } : null;
}

function whyPersonOnly(follows: NonNullable<Proposal["follows"]>): string {
  return personOnlyBecause(
    follows.as === "takeover"
      ? `It takes over the key of #${follows.id}, which was turned down`
      : `It repeats #${follows.id}`,
  );
}
