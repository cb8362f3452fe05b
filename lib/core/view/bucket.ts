import type { Actor } from "../actor";
import type { ApprovalState } from "../lifecycle/approvals";
import { awaits } from "../lifecycle/approvals";
import { blockOn } from "../lifecycle/execution";
import type { Proposal } from "../lifecycle/proposal";
import { isApprovedPlan } from "../lifecycle/proposal";
import type { Status } from "../lifecycle/status";
import { reviewingAgents } from "../lifecycle/visibility";
import type { Authority } from "../policy/quorum";
import type { ViewName } from "./list";

/**
 * All that views, filters and ranks go by. Proposals that agree in it share a bucket, so a list merges a few
 * buckets that are each in order, and a count adds up a few numbers, however many proposals there are.
 */
export interface Bucket {
  status: Status;
  agent: string;
  target: string;
  risk: string;
  priority: number;
  reviewers: string[];
  needsAttention: boolean;
  /** Who may yet approve, while it is pending. Roles and groups are looked up when it is read. */
  approvalState: ApprovalState | null;
}

function needsAttention(proposal: Proposal): boolean {
  const { status, execution } = proposal;
  if (status === "approved")
    return execution.next ? blockOn(proposal) !== null : !isApprovedPlan(proposal) && Boolean(proposal.isOverdue);
  return status === "unknown" || status === "stale" || status === "failed" || status === "expired";
}

/** Leaves out whatever cannot matter, or each tenant and principal would need a bucket of its own. */
function approvalStateOf({
  agent,
  tenant,
  principal,
  editors,
  approvals,
  policy: { quorums },
}: Proposal): ApprovalState {
  const hasAgentVote = approvals.some(({ by }) => by.type === "agent");
  const isIndependent = quorums.some(({ independent }) => independent);
  return {
    agent: { name: agent.name },
    tenant: hasAgentVote ? tenant : null,
    principal: hasAgentVote || (isIndependent && principal?.includes("@")) ? principal : null,
    editors: isIndependent ? editors : [],
    approvals: approvals.map(({ by, generation }) => ({ by, generation })),
    policy: { quorums },
  };
}

export function bucketOf(proposal: Proposal): Bucket {
  return {
    status: proposal.status,
    agent: proposal.agent.name,
    target: proposal.target,
    risk: proposal.policy.risk,
    priority: proposal.revision.priority,
    reviewers: reviewingAgents(proposal),
    needsAttention: needsAttention(proposal),
    approvalState: proposal.status === "pending" ? approvalStateOf(proposal) : null,
  };
}

export function isInView(view: ViewName, bucket: Bucket, actor: Actor, authority: Authority): boolean {
  switch (view) {
    case "waiting":
      if (actor.type === "user")
        return bucket.approvalState !== null && awaits(bucket.approvalState, actor.email, authority);
      return bucket.status === "pending" && actor.type === "agent" && bucket.reviewers.includes(actor.name);
    case "open":
      return ["pending", "needs_revision", "approved", "executing"].includes(bucket.status);
    case "attention":
      return bucket.needsAttention;
    case "history":
      return true;
  }
}
