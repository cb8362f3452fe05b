import { iso } from "../time";
import { quorumsAreMet, standingApprovals } from "./approvals";
import { turnBack } from "./begin-revision";
import { BY_SYSTEM, type Context, type Draft } from "./draft";
import { currentAttempt } from "./execution";
import { isApprovedPlan, overdueAt, type Proposal, reminderAt, runsOnServer } from "./proposal";
import { awaitsCall, reclassify, whyRetargeted } from "./reclassify";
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
  applyNewSettings(draft);
  escalate(draft);
  reopenOnShortfall(draft);
  remind(draft);
  markOverdue(draft);
}

export function needsReclassifying(proposal: Proposal, { policy }: Pick<Context, "policy">): boolean {
  return isAwaitingExecution(proposal.status) && proposal.policy.version !== policy.version;
}

/** Only an agent's. The server learns what became of its own attempts from the target. */
function lapseLease(draft: Draft): void {
  if (runsOnServer(draft.proposal)) return;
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

export function isRevoked({ agent }: Proposal, { roster }: Pick<Context, "roster">): boolean {
  return agent.generation !== null && roster.agents.get(agent.name)?.generation !== agent.generation;
}

function staleIfRevoked(draft: Draft): void {
  if (isAwaitingExecution(draft.proposal.status) && isRevoked(draft.proposal, draft.context)) {
    draft.move("stale", "proposal.stale", BY_SYSTEM, { reason: "The agent's key was revoked." });
  }
}

function staleIfRetargeted(draft: Draft): void {
  const reason = needsReclassifying(draft.proposal, draft.context) && whyRetargeted(draft);
  if (reason) draft.move("stale", "proposal.stale", BY_SYSTEM, { reason });
}

function applyNewSettings(draft: Draft): void {
  if (!needsReclassifying(draft.proposal, draft.context)) return;
  reclassify(draft);
  if (awaitsCall(draft.proposal.policy)) draft.schedule(null);
  turnBack(draft);
  expire(draft);
  dropApprovalsNoLongerCounted(draft);
}

/** Or they would count again if later settings named their givers once more. */
function dropApprovalsNoLongerCounted(draft: Draft): void {
  const { status, approvals } = draft.proposal;
  const standing = standingApprovals(draft.proposal, draft.context);
  if (status !== "pending" || standing.length === approvals.length) return;
  draft.update({ approvals: standing });
  draft.record("proposal.approval_revoked", BY_SYSTEM, { reason: "Today's rules no longer name its giver." });
}

function markOverdue(draft: Draft): void {
  const at = overdueAt(draft.proposal);
  if (at !== null && at <= draft.context.now) draft.update({ isOverdue: true });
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
