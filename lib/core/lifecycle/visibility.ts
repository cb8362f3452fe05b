import type { Actor, Agent } from "../actor";
import { whyForbidden } from "../permissions";
import { approversOf } from "../policy/quorum";
import type { Proposal } from "./proposal";
import type { Status } from "./status";
import { CLEARED } from "./status";

export function isOwner(agent: Agent, proposal: Proposal): boolean {
  return agent.name === proposal.agent.name && whyForbidden(agent, "propose") === null;
}

export function withinTenant(agent: Agent, proposal: Proposal): boolean {
  return agent.tenant === null || agent.tenant === proposal.tenant;
}

/** The agents that a rule names among this proposal's approvers. */
export function reviewingAgents(proposal: Proposal): string[] {
  return proposal.policy.quorums
    .flatMap(approversOf)
    .filter((approver) => approver.startsWith("agent:"))
    .map((approver) => approver.slice("agent:".length));
}

/** Whether a scope lets an agent read such proposals, within its tenant. */
export function hasGrounds(
  actor: Agent,
  { agent, status, reviewers }: { agent: string; status: Status; reviewers: string[] },
): boolean {
  return (
    (actor.name === agent && whyForbidden(actor, "propose") === null) ||
    (actor.scopes.includes("execute") && CLEARED.includes(status)) ||
    (actor.scopes.includes("review") && reviewers.includes(actor.name))
  );
}

export function canSee(actor: Actor, proposal: Proposal): boolean {
  if (actor.type !== "agent") return true;
  const { agent, status } = proposal;
  return (
    withinTenant(actor, proposal) &&
    hasGrounds(actor, { agent: agent.name, status, reviewers: reviewingAgents(proposal) })
  );
}
