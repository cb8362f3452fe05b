import { classify } from "../policy/classify";
import { targetFingerprint } from "../targets/fingerprint";
import { iso } from "../time";
import { quorumsAreMet, standingApprovals } from "./approvals";
import { describePolicy, factsOf, pay, turnBack } from "./begin-revision";
import { BY_SYSTEM, type Context, type Draft } from "./draft";
import { personOnlyBecause } from "./keep-with-people";
import { currentAttempt, isApprovedPlan, type Proposal, reminderAt } from "./proposal";
import { canMove, isAwaitingExecution } from "./status";

/**
 * Records what time, settings and access have done to a proposal. It runs before every command, so no
 * guarantee waits for a sweep.
 */
export function catchUp(draft: Draft): void {
  lapseLease(draft);
  expire(draft);
  staleIfRevoked(draft);
  staleIfRetargeted(draft);
  reclassify(draft);
  escalate(draft);
  reopenOnShortfall(draft);
  remind(draft);
}

export function needsReclassifying(proposal: Proposal, { policy }: Pick<Context, "policy">): boolean {
  return isAwaitingExecution(proposal.status) && proposal.policy.version !== policy.version;
}

/** Only an agent's. The server learns what became of its own attempts from the target. */
function lapseLease(draft: Draft): void {
  if (draft.proposal.revision.executor !== "agent") return;
  const attempt = currentAttempt(draft.proposal);
  if (draft.proposal.status !== "executing" || !attempt || draft.context.now < attempt.leaseUntil) return;
  draft.move("unknown", "proposal.unknown", BY_SYSTEM, { reason: "The lease lapsed with no result." });
}

function expire(draft: Draft): void {
  const { status, expiresAt } = draft.proposal;
  if (canMove(status, "expired") && draft.context.now >= expiresAt && !isApprovedPlan(draft.proposal)) {
    draft.move("expired", "proposal.expired", BY_SYSTEM, { was: status });
  }
}

export function isRevoked({ agent }: Proposal, { roster }: Context): boolean {
  return agent.generation !== null && roster.agents.get(agent.name)?.generation !== agent.generation;
}

function staleIfRevoked(draft: Draft): void {
  if (isAwaitingExecution(draft.proposal.status) && isRevoked(draft.proposal, draft.context)) {
    draft.move("stale", "proposal.stale", BY_SYSTEM, { reason: "The agent's key was revoked." });
  }
}

function staleIfRetargeted(draft: Draft): void {
  const { proposal, context } = draft;
  if (!needsReclassifying(proposal, context)) return;
  if (proposal.revision.target === targetFingerprint(context.policy, proposal.target, proposal.revision.operation)) {
    return;
  }
  draft.move("stale", "proposal.stale", BY_SYSTEM, { reason: "Its target or capability has changed in the settings." });
}

/** New settings tighten what is open. They never approve what was waiting, nor extend an expiry. */
function reclassify(draft: Draft): void {
  const { proposal: before, context } = draft;
  if (!needsReclassifying(before, context)) return;
  if (!context.envelope) throw new Error(`Proposal ${before.id} needs its envelope to be classified again`);

  const facts = factsOf(context.envelope, before, before.revision, context);
  const circumstances = { budgets: context.budgets, personOnly: before.personOnly, charged: before.charged };
  let { classification: policy, charges } = classify(facts, context.policy, circumstances);
  if (policy.outcome === "allow" && before.decision?.by.type !== "rule") {
    const personOnly = personOnlyBecause("It arrived before the rule that would allow it");
    ({ classification: policy, charges } = classify(facts, context.policy, { ...circumstances, personOnly }));
  }
  for (const { rule, escalation } of policy.quorums) {
    const earlier = before.policy.quorums.find((quorum) => quorum.rule === rule)?.escalation;
    if (escalation && earlier?.reached) escalation.reached = true;
  }

  pay(draft, charges);
  if (policy.outcome === "allow" && policy.settledBy.length === 0) draft.update({ runAt: null });
  draft.update({ policy, expiresAt: Math.min(before.expiresAt, before.revision.createdAt + policy.expiresIn) });
  if (JSON.stringify({ ...policy, version: 0 }) !== JSON.stringify({ ...before.policy, version: 0 })) {
    draft.record("proposal.reclassified", BY_SYSTEM, { ...describePolicy(draft.proposal), reason: policy.reason });
  }
  turnBack(draft);
  expire(draft);
}

function escalate(draft: Draft): void {
  const { status, policy, revision } = draft.proposal;
  if (status !== "pending") return;
  for (const [index, quorum] of policy.quorums.entries()) {
    const { escalation } = quorum;
    if (!escalation || escalation.reached || draft.context.now < revision.createdAt + escalation.after) continue;
    const quorums = draft.proposal.policy.quorums.with(index, {
      ...quorum,
      escalation: { ...escalation, reached: true },
    });
    draft.update({ policy: { ...policy, quorums } });
    draft.record("proposal.escalated", BY_SYSTEM, { rule: quorum.rule, to: escalation.to });
  }
}

function reopenOnShortfall(draft: Draft): void {
  const { proposal, context } = draft;
  if (proposal.status !== "approved" || quorumsAreMet(proposal, context)) return;
  draft.update({ approvals: standingApprovals(proposal, context), decision: null });
  const reason = "Its approval no longer meets today's rules and roles.";
  draft.move("pending", "proposal.reopened", BY_SYSTEM, { reason });
  expire(draft);
}

function remind(draft: Draft): void {
  const { proposal, context } = draft;
  if (proposal.status !== "pending" || proposal.reminded || context.now < reminderAt(proposal)) return;
  draft.update({ reminded: true });
  draft.record("proposal.expiring", BY_SYSTEM, { expires_at: iso(proposal.expiresAt) });
}
