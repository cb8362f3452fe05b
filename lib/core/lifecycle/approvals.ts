import { sameIdentity } from "../actor";
import type { Parties } from "../policy/quorum";
import { type Authority, type Quorum, whyNotCounted } from "../policy/quorum";
import type { Approval, Proposal } from "./proposal";

type Vote = Pick<Approval, "by" | "generation">;

/** As much of a proposal as decides whose approval counts. */
export interface ApprovalState<One extends Vote = Vote> extends Parties {
  approvals: One[];
  policy: { quorums: Quorum[] };
}

/** The approvals that count toward a quorum, given who holds which role today. */
export function countedToward<One extends Vote>(
  quorum: Quorum,
  proposal: ApprovalState<One>,
  authority: Authority,
): One[] {
  return proposal.approvals.filter(
    ({ by, generation }) => whyNotCounted(by, quorum, proposal, authority, generation) === null,
  );
}

export function quorumsAreMet(proposal: ApprovalState, authority: Authority): boolean {
  return proposal.policy.quorums.every(
    (quorum) => countedToward(quorum, proposal, authority).length >= quorum.required,
  );
}

export function standingApprovals(proposal: Proposal, authority: Authority): Approval[] {
  const counted = new Set(proposal.policy.quorums.flatMap((quorum) => countedToward(quorum, proposal, authority)));
  return proposal.approvals.filter((approval) => counted.has(approval));
}

/** Whether this person's approval would bring a pending proposal closer to running. */
export function awaits(proposal: ApprovalState, email: string, authority: Authority): boolean {
  const person = { type: "user", email } as const;
  // New rules approve nothing by themselves, so a quorum that they have made smaller waits for an approver to confirm.
  const needsConfirming = quorumsAreMet(proposal, authority);
  return proposal.policy.quorums.some((quorum) => {
    const given = countedToward(quorum, proposal, authority);
    const isShort = given.length < quorum.required && !given.some(({ by }) => sameIdentity(by, person));
    return (isShort || needsConfirming) && whyNotCounted(person, quorum, proposal, authority) === null;
  });
}
