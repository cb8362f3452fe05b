import type { Actor, Agent } from "../actor";
import { whyForbidden } from "../permissions";
import { approversOf } from "../policy/quorum";
import type { Proposal } from "./proposal";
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

/** Lists apply the same rule as a query; a test holds the two together. */
export function canSee(actor: Actor, proposal: Proposal): boolean {
  if (actor.type !== "agent") return true;
  if (!withinTenant(actor, proposal)) return false;
  return (
    isOwner(actor, proposal) ||
    (actor.scopes.includes("execute") && CLEARED.includes(proposal.status)) ||
    (actor.scopes.includes("review") && reviewingAgents(proposal).includes(actor.name))
  );
}
