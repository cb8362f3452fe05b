import type { Envelope } from "../envelope/envelope";
import type { Outcome } from "./outcome";
import type { Policy } from "./rule";

export interface Verdict {
  outcome: Outcome;
  reason: string;
}

/** The least strict outcome that an envelope's own claims permit. */
export function floorFromClaims(envelope: Envelope, policy: Policy): Verdict | null {
  const claimed = envelope.policy_decision?.status;
  if (envelope.risk_class === "blocked") return { outcome: "deny", reason: "The agent marked this as blocked." };
  if (claimed === "deny") return { outcome: "deny", reason: "The agent's own policy denied this." };
  if (claimed === "escalate") return { outcome: "escalate", reason: "The agent asked to escalate this." };
  // An unknown word may be a misspelt "deny", so it does not pass as "allow".
  if (claimed && claimed !== "allow") return { outcome: "require_approval", reason: "The agent asked for a review." };
  if (envelope.risk_class === "sensitive") {
    return { outcome: "require_approval", reason: "The agent marked this as sensitive." };
  }
  const group = claimedGroup(envelope, policy);
  return group ? { outcome: "require_approval", reason: `The agent asked for approval from ${group}.` } : null;
}

export function claimedGroup(envelope: Envelope, policy: Policy): string | null {
  const role = envelope.approval?.owner_role;
  return role && policy.groups.has(role) ? role : null;
}
