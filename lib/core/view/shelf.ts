import type { Actor } from "../actor";
import type { Ballot } from "../lifecycle/approvals";
import { awaits } from "../lifecycle/approvals";
import type { Proposal } from "../lifecycle/proposal";
import { isApprovedPlan } from "../lifecycle/proposal";
import type { Status } from "../lifecycle/status";
import { reviewingAgents } from "../lifecycle/visibility";
import type { Authority } from "../policy/quorum";
import type { ViewName } from "./list";

/**
 * All that views, filters and ranks go by. Proposals that agree in it share a shelf, so a list merges a few
 * shelves that are each in order, and a count adds up a few numbers, however many proposals there are.
 */
export interface Shelf {
  status: Status;
  agent: string;
  target: string;
  risk: string;
  priority: number;
  reviewers: string[];
  needsAttention: boolean;
  /** Who may yet approve, while it is pending. Roles and groups are looked up when it is read. */
  ballot: Ballot | null;
}

function needsAttention(proposal: Proposal): boolean {
  const { status, runAt, tries, note } = proposal;
  if (status === "approved")
    return !isApprovedPlan(proposal) && (runAt === null || tries > 0 || note !== proposal.decision?.reason);
  return status === "unknown" || status === "stale" || status === "failed" || status === "expired";
}

/** Leaves out whatever cannot matter, or each tenant and principal would need a shelf of its own. */
function ballotOf({ agent, tenant, principal, editors, approvals, policy: { quorums } }: Proposal): Ballot {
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

export function shelfOf(proposal: Proposal): Shelf {
  return {
    status: proposal.status,
    agent: proposal.agent.name,
    target: proposal.target,
    risk: proposal.policy.risk,
    priority: proposal.revision.priority,
    reviewers: reviewingAgents(proposal),
    needsAttention: needsAttention(proposal),
    ballot: proposal.status === "pending" ? ballotOf(proposal) : null,
  };
}

export function isInView(view: ViewName, shelf: Shelf, actor: Actor, authority: Authority): boolean {
  switch (view) {
    case "waiting":
      if (actor.type === "user") return shelf.ballot !== null && awaits(shelf.ballot, actor.email, authority);
      return shelf.status === "pending" && actor.type === "agent" && shelf.reviewers.includes(actor.name);
    case "open":
      return ["pending", "needs_revision", "approved", "executing"].includes(shelf.status);
    case "attention":
      return shelf.needsAttention;
    case "history":
      return true;
  }
}
