import type { Actor } from "../actor";
import { identityOf, sameIdentity } from "../actor";
import type { Policy } from "../policy/rule";
import { capabilityOf } from "../targets/commit";
import { by, type Draft } from "./draft";
import type { Attempt } from "./execution";
import { currentAttempt } from "./execution";
import { refuse, refuseForStatus, requireAccess, requireHash } from "./guards";
import { keepWithPeople } from "./keep-with-people";
import type { Proposal } from "./proposal";
import { isApprovedPlan } from "./proposal";
import { amend } from "./report";

export interface Resolve {
  type: "resolve";
  outcome: "succeeded" | "failed";
  reason: string;
  hash?: string | undefined;
}

/** A guess that a commit failed would let a later revision repeat one that its receipt has yet to show. */
export function awaitsReceipt(proposal: Proposal, policy: Policy): boolean {
  return proposal.execution.next?.type === "read_receipt" && capabilityOf(proposal, policy) !== undefined;
}

export function resolve(draft: Draft, actor: Actor, { outcome, reason, hash }: Resolve): void {
  const { proposal, context } = draft;
  requireAccess(actor, "resolve", proposal);
  if (hash) requireHash(proposal, hash);

  const resolver = identityOf(actor);
  if (isApprovedPlan(proposal) && outcome === "succeeded") {
    markDone(draft, actor, reason);
    return;
  }

  const attempt = currentAttempt(proposal);
  if (attempt?.resolution?.outcome === outcome && sameIdentity(attempt.resolution.by, resolver)) return;
  if (!attempt || proposal.status !== "unknown") throw refuseForStatus(proposal);
  if (awaitsReceipt(proposal, context.policy)) {
    throw refuse(
      proposal,
      "wrong_executor",
      "Its receipt settles this once the target answers. If it never will, remove the capability from the settings first.",
    );
  }

  amend(draft, attempt, { resolution: { outcome, reason, at: context.now, by: resolver } });
  if (outcome === "failed") keepWithPeople(draft, "A reviewer resolved its outcome");
  draft.move(outcome === "failed" ? "failed" : "executed", "proposal.resolved", by(actor), { outcome, reason });
}

/** Nobody claims a plan, so whoever marks it done stands as its one attempt. */
function markDone(draft: Draft, actor: Actor, reason: string): void {
  const { revision } = draft.proposal;
  const { now } = draft.context;
  const person = identityOf(actor);
  const attempt: Attempt = {
    claimId: "done",
    revision: revision.number,
    hash: revision.hash,
    by: person,
    startedAt: now,
    leaseUntil: now,
    report: null,
    resolution: { outcome: "succeeded", reason, at: now, by: person },
  };
  draft.addAttempt(attempt);
  draft.update({ status: "executing" });
  draft.move("executed", "proposal.resolved", by(actor), { outcome: "succeeded", reason });
}
