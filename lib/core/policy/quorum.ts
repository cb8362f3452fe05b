import type { Identity, Role, Roster } from "../actor";
import { generationOf, roleHeldSince } from "../actor";
import { roleMay } from "../permissions";
import type { Policy, Rule } from "./rule";

export interface Quorum {
  /** The rule that asks for it; null for the default, and for a group that the agent asked for. */
  rule: string | null;
  /** Groups, emails, `role:editor`, `role:admin` and `agent:NAME`. */
  approvers: string[];
  required: number;
  independent: boolean;
  escalation: { after: number; to: string[]; reached: boolean } | null;
}

export const ANY_EDITOR = "role:editor";

export function oneApprovalFrom(approver: string): Quorum {
  return { rule: null, approvers: [approver], required: 1, independent: false, escalation: null };
}

export function quorumOf(rule: Rule): Quorum {
  const { name, approvers, approvals, independent, escalation } = rule;
  return {
    rule: name,
    approvers,
    required: approvals,
    independent,
    escalation: escalation && { ...escalation, reached: false },
  };
}

/** Adds one person's approval, unless a quorum that no agent can fill already takes one. */
export function withPerson(quorums: Quorum[]): Quorum[] {
  const takesPerson = ({ approvers, escalation }: Quorum) =>
    ![...approvers, ...(escalation?.to ?? [])].some((approver) => approver.startsWith("agent:"));
  return quorums.some(takesPerson) ? quorums : [...quorums, oneApprovalFrom(ANY_EDITOR)];
}

export function approversOf({ approvers, escalation }: Quorum): string[] {
  return escalation?.reached ? [...approvers, ...escalation.to] : approvers;
}

/** Who is behind a proposal, and so may be barred from approving it. */
export interface Parties {
  agent: { name: string };
  tenant: string | null;
  principal: string | null;
  editors: readonly string[];
}

export interface Authority {
  roster: Roster;
  policy: Policy;
}

/**
 * Says why someone's approval does not count toward a quorum, or null when it does. `generation` is that of an
 * approval that they have given; without it, this is about one that they would give now.
 */
export function whyNotCounted(
  who: Identity,
  quorum: Quorum,
  parties: Parties,
  authority: Authority,
  generation = generationOf(who, authority.roster),
): string | null {
  const approvers = approversOf(quorum);
  const notNamed = `This needs approval from ${describeApprovers(approvers)}.`;
  if (who.type === "agent") {
    if (generation !== generationOf(who, authority.roster)) return "Its key has since been revoked.";
    return (
      whyAgentIsBarred(who.name, parties, authority.roster) ??
      (approvers.includes(`agent:${who.name}`) ? null : notNamed)
    );
  }
  if (who.type !== "user") return notNamed;
  const role = roleHeldSince(who.email, generation ?? 0, authority.roster);
  if (!approvers.some((approver) => names(approver, who.email, role, authority.policy))) return notNamed;
  if (!quorum.independent) return null;
  if (parties.editors.includes(who.email)) return "You edited this proposal, so someone else must approve it.";
  if (parties.principal?.toLowerCase() === who.email) {
    return "The agent acts for you, so someone else must approve this.";
  }
  return null;
}

export function names(approver: string, email: string, role: Role | undefined, policy: Policy): boolean {
  if (!role || !roleMay(role, "decide")) return false;
  if (approver === ANY_EDITOR || approver === `role:${role}` || approver === email) return true;
  return policy.groups.get(approver)?.includes(email) ?? false;
}

function whyAgentIsBarred(name: string, parties: Parties, roster: Roster): string | null {
  const agent = roster.agents.get(name);
  if (!agent?.scopes.includes("review")) return "This key needs the scope review.";
  if (name === parties.agent.name) return "An agent cannot decide its own proposal.";
  if (agent.tenant !== null && agent.tenant !== parties.tenant) return "This proposal belongs to another tenant.";
  if (agent.principal !== null && agent.principal.toLowerCase() === parties.principal?.toLowerCase()) {
    return "An agent cannot decide for another agent of its own principal.";
  }
  return null;
}

export function describeApprovers(approvers: readonly string[]): string {
  const described = approvers.map((approver) => {
    if (approver === ANY_EDITOR) return "any Editor or Admin";
    if (approver === "role:admin") return "any Admin";
    return approver.replace(/^agent:/, "the agent ");
  });
  return [...new Set(described)].join(" or ");
}
