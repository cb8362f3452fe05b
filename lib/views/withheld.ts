import type { Actor } from "../core/actor";
import type { Proposal } from "../core/lifecycle/proposal";
import { reviewingAgents } from "../core/lifecycle/visibility";
import type { Policy } from "../core/policy/rule";
import { capabilityOf, namesAgent } from "../core/targets/commit";
import { kindNamed } from "../targets/registry";

/**
 * Staging is a read that nobody has approved. So what the server read for a capability goes to people, to agents that
 * review or audit, and otherwise only to the agents that the capability names.
 */
export function isWithheldFrom(reader: Actor, proposal: Proposal, policy: Policy): boolean {
  const { isRead, kind } = proposal.revision;
  if (reader.type !== "agent" || !isRead || !kindNamed(kind)?.capabilities) return false;
  const isReviewer = reader.name !== proposal.agent.name && reviewingAgents(proposal).includes(reader.name);
  return (
    !isReviewer && !reader.scopes.includes("audit:read") && !namesAgent(capabilityOf(proposal, policy), reader.name)
  );
}
