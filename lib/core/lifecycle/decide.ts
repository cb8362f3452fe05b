import { type Actor, generationOf, identityOf, nameOf, sameIdentity } from "../actor";
import type { DecisionData } from "../event-data";
import { whyForbidden } from "../permissions";
import { whyCautious } from "../policy/caution";
import { type Authority, whyNotCounted } from "../policy/quorum";
import { quorumsAreMet, standingApprovals } from "./approvals";
import { markApproved, runUnlessManual } from "./begin-revision";
import { by, type Draft } from "./draft";
import { refuse, refuseForStatus, requireAccess, requireHash } from "./guards";
import { keepWithPeople } from "./keep-with-people";
import type { Decision, Proposal, Verdict } from "./proposal";
import { requireRowChoices } from "./row-choices";
import { canMove } from "./status";

export interface Decide {
  type: "decide";
  verdict: Verdict;
  hash: string;
  reason?: string | undefined;
  /** It was one of many, decided from the list. */
  inBulk?: boolean;
  /** The digest of the decider's unticked rows, where the caller has made sure that this revision has none of them. */
  rowChoices?: string | undefined;
}

/** Any Editor may stop a proposal. Approving, and any decision by an agent, takes a place in a quorum. */
export function whyCannotDecide(
  actor: Actor,
  verdict: Verdict,
  proposal: Proposal,
  authority: Authority,
): string | null {
  const forbidden = whyForbidden(actor, "decide");
  if (forbidden || (actor.type === "user" && verdict !== "approve")) return forbidden;
  const reasons = proposal.policy.quorums.map((quorum) =>
    whyNotCounted(identityOf(actor), quorum, proposal, authority),
  );
  if (reasons.length === 0) return actor.type === "user" ? null : "No rule names this agent among the approvers.";
  return reasons.includes(null) ? null : (reasons[0] ?? null);
}

export function whyNotInBulk({ restoredFrom, policy, revision }: Proposal): string | null {
  const caution = restoredFrom
    ? "It was restored from a backup, and may have run."
    : whyCautious({ risk: policy.risk, reversible: revision.reversible });
  return caution && `${caution} Approve it from its card.`;
}

export function decide(draft: Draft, actor: Actor, { verdict, hash, reason, inBulk, rowChoices }: Decide): void {
  const { proposal, context } = draft;
  requireAccess(actor, "decide", proposal);
  const why = whyCannotDecide(actor, verdict, proposal, context);
  if (why) throw refuse(proposal, "forbidden", why);
  requireHash(proposal, hash);

  const caution = inBulk && verdict === "approve" && whyNotInBulk(proposal);
  if (caution) throw refuse(proposal, "forbidden", caution);
  if (verdict === "approve" && proposal.status === "pending") requireRowChoices(proposal, actor, rowChoices);
  if (verdict === "request_changes" && proposal.follows?.as === "undo") {
    throw refuse(proposal, "forbidden", "Nobody can change an undo. Leave rows out, or reject it.");
  }

  const decision: Decision = {
    verdict,
    reason: reason ?? null,
    at: context.now,
    by: identityOf(actor),
    door: actor.door,
  };
  const data: DecisionData = {
    reason: decision.reason,
    ...(proposal.status === "pending" && { waited_ms: context.now - proposal.revision.createdAt }),
    ...(inBulk && { in_bulk: true }),
  };
  if (verdict === "approve") approve(draft, actor, decision, data);
  else if (!repeats(proposal, decision)) STOPS[verdict](draft, actor, decision, data);
}

function repeats({ decision: last, status }: Proposal, decision: Decision): boolean {
  const stillHolds = status !== "expired" && status !== "stale" && status !== "withdrawn";
  if (decision.verdict === "request_changes" && decision.reason !== last?.reason) return false;
  return stillHolds && last?.verdict === decision.verdict && sameIdentity(last.by, decision.by);
}

function approve(draft: Draft, actor: Actor, decision: Decision, data: DecisionData): void {
  const { proposal, context } = draft;
  const isOwn = (approval: Decision) => sameIdentity(approval.by, decision.by);
  if (proposal.status !== "pending") {
    const stands = ["approved", "executing", "executed", "unknown", "failed"].includes(proposal.status);
    if (stands && proposal.approvals.some(isOwn)) return;
    throw refuseForStatus(proposal);
  }

  const standing = standingApprovals(proposal, context);
  const repeated = standing.some(isOwn);
  // Repeating an approval still completes a quorum that the settings have since made smaller.
  if (repeated && !quorumsAreMet(proposal, context)) return;
  const generation = generationOf(decision.by, context.roster);
  draft.update({ approvals: repeated ? standing : [...standing, { ...decision, generation }] });

  if (quorumsAreMet(draft.proposal, context)) {
    const approvers = draft.proposal.approvals.map((approval) => nameOf(approval.by));
    markApproved(draft, decision, { ...data, approvers });
    runUnlessManual(draft);
  } else {
    draft.update({ decision: null });
    draft.record("proposal.approval_added", by(actor), data);
  }
}

type Stop = (draft: Draft, actor: Actor, decision: Decision, data: DecisionData) => void;

const STOPS: Record<Exclude<Verdict, "approve">, Stop> = {
  reject(draft, actor, decision, data) {
    if (!canMove(draft.proposal.status, "rejected")) throw refuseForStatus(draft.proposal);
    draft.update({ decision });
    draft.move("rejected", "proposal.rejected", by(actor), data);
  },

  request_changes(draft, actor, decision, data) {
    if (!canMove(draft.proposal.status, "needs_revision")) throw refuseForStatus(draft.proposal);
    if (actor.type === "user") keepWithPeople(draft, "A reviewer asked for changes");
    draft.update({ decision, approvals: [] });
    draft.move("needs_revision", "proposal.changes_requested", by(actor), {
      ...data,
      operation: draft.proposal.revision.operation,
    });
  },

  revoke(draft, actor, decision, data) {
    const { status, approvals } = draft.proposal;
    const others = approvals.filter((approval) => !sameIdentity(approval.by, decision.by));
    const hasOwn = others.length < approvals.length;
    if (status !== "approved" && status !== "pending") throw refuseForStatus(draft.proposal);
    if (!hasOwn && (status === "pending" || actor.type !== "user")) {
      throw refuse(draft.proposal, "already_decided", "You have no approval on this proposal to revoke.");
    }
    // An approver takes back their own approval; anyone else takes back the whole decision.
    draft.update({ decision, approvals: hasOwn ? others : [] });
    if (actor.type === "user") keepWithPeople(draft, "A reviewer revoked an approval");
    if (status === "approved") {
      draft.move("pending", "proposal.approval_revoked", by(actor), data);
    } else draft.record("proposal.approval_revoked", by(actor), data);
  },
};
