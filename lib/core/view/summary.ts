import type { Door } from "../actor";
import { standingApprovals } from "../lifecycle/approvals";
import type { Decision, Proposal } from "../lifecycle/proposal";
import { isApprovedPlan, runsOnServer } from "../lifecycle/proposal";
import { rechecksOf } from "../lifecycle/rechecks";
import type { Authority } from "../policy/quorum";
import { iso } from "../time";

export interface ViewContext extends Authority {
  /** The address of the workspace's pages. */
  url: string;
  door?: Door | undefined;
}

export function decisionView({ verdict, reason, at, by, door }: Decision) {
  return { verdict, reason, at: iso(at), by, door };
}

/** A proposal without its payload, as lists show it. */
export function summaryOf(proposal: Proposal, context: ViewContext) {
  const { id, revision, policy } = proposal;
  // Once it is decided, the approvals are history and no longer depend on who holds which role.
  const given = proposal.status === "pending" ? standingApprovals(proposal, context) : proposal.approvals;
  return {
    id,
    handle: `wrp://${id}`,
    url: `${context.url}/proposals/${id}`,
    status: proposal.status,
    revision: revision.number,
    hash: revision.hash,
    title: revision.title,
    agent: proposal.agent.name,
    tenant: proposal.tenant,
    principal: proposal.principal,
    target: proposal.target,
    operation: revision.operation,
    record: revision.files ? revision.recordId : revision.record,
    risk: policy.risk,
    reversible: revision.reversible,
    edited: revision.edited,
    executor: runsOnServer(proposal) ? "server" : "agent",
    evidence_count: revision.evidenceCount,
    recheck_count: rechecksOf(proposal).length,
    approvals: {
      required: Math.max(0, ...policy.quorums.map((quorum) => quorum.required)),
      given: given.map(decisionView),
    },
    created_at: iso(proposal.createdAt),
    updated_at: iso(proposal.updatedAt),
    expires_at: isApprovedPlan(proposal) ? null : iso(proposal.expiresAt),
  };
}

export type ProposalSummary = ReturnType<typeof summaryOf>;

export interface ProposalPage {
  items: ProposalSummary[];
  next_cursor: string | null;
}
