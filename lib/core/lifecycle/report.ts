import { type Actor, identityOf, sameIdentity } from "../actor";
import type { Json } from "../json/value";
import { refuseToExecute, requireExecutedBy, requireExecutor } from "./claim";
import { BY_SYSTEM, by, type Draft } from "./draft";
import { alreadyExecuted, refuse, refuseForStatus, requireAccess, requireHash } from "./guards";
import { keepWithPeople } from "./keep-with-people";
import { type Attempt, currentAttempt, type ExecutionOutcome } from "./proposal";
import { isAwaitingExecution } from "./status";

export interface Report {
  type: "report";
  claimId: string;
  outcome: ExecutionOutcome;
  result?: Json | undefined;
}

export interface Resolve {
  type: "resolve";
  outcome: "succeeded" | "failed";
  reason: string;
  hash?: string | undefined;
}

const STATUS_AFTER = { succeeded: "executed", failed: "failed", unknown: "unknown" } as const;

function amend(draft: Draft, attempt: Attempt, fields: Partial<Attempt>): void {
  const attempts = draft.proposal.attempts.map((other) => (other === attempt ? { ...attempt, ...fields } : other));
  draft.update({ attempts });
}

export function report(draft: Draft, actor: Actor, { claimId, outcome, result }: Report): void {
  const { proposal, context } = draft;
  requireExecutor(actor, proposal);
  requireExecutedBy("agent", proposal);
  const attempt = proposal.attempts.findLast(
    (one) => one.claimId === claimId && sameIdentity(one.by, identityOf(actor)),
  );
  if (!attempt) {
    if (proposal.status !== "approved") throw refuseToExecute(proposal);
    throw refuse(proposal, "already_decided", "Claim the proposal before reporting a result.");
  }
  const earlier = attempt.report?.outcome;
  if (earlier === outcome) return;
  if (earlier === "succeeded") throw alreadyExecuted(proposal);
  if (earlier === "failed" && outcome === "unknown") {
    throw refuse(proposal, "already_decided", "This claim was reported as failed.");
  }

  const isOpen =
    attempt === currentAttempt(proposal) && (proposal.status === "executing" || proposal.status === "unknown");
  const resultHash = result === undefined ? null : draft.attach(result);
  const data = { outcome, ...(resultHash && { content_hash: resultHash }) };
  const status = STATUS_AFTER[outcome];
  amend(draft, attempt, { report: { outcome, at: context.now, resultHash } });
  if (isOpen && status !== proposal.status) {
    draft.move(status, `proposal.${status}`, by(actor), data);
    return;
  }

  draft.record("proposal.late_result", by(actor), { ...data, revision: attempt.revision, hash: attempt.hash });
  if (outcome !== "succeeded") return;
  if (isAwaitingExecution(proposal.status)) {
    draft.move("stale", "proposal.stale", BY_SYSTEM, {
      reason: `Revision ${attempt.revision} turned out to have run.`,
    });
  }
  // Recorded all the same: whoever says it ran must stop it from running again.
  if (earlier === "failed") {
    throw refuse(
      draft.proposal,
      "already_decided",
      "This claim was reported as failed. The success is on record, and nothing more will run.",
    );
  }
}

export function resolve(draft: Draft, actor: Actor, { outcome, reason, hash }: Resolve): void {
  const { proposal, context } = draft;
  requireAccess(actor, "resolve", proposal);
  if (hash) requireHash(proposal, hash);
  const resolver = identityOf(actor);
  const attempt = currentAttempt(proposal);
  if (attempt?.resolution?.outcome === outcome && sameIdentity(attempt.resolution.by, resolver)) return;
  if (!attempt || proposal.status !== "unknown") throw refuseForStatus(proposal);

  // A guess that it failed would let a later revision repeat a commit that the receipt has yet to show.
  if (proposal.revision.executor !== "agent" && context.policy.capabilities.has(proposal.revision.operation)) {
    throw refuse(
      proposal,
      "wrong_executor",
      "Its receipt settles this once the target answers. If it never will, remove the capability from the settings first.",
    );
  }

  draft.update({ runAt: null });
  amend(draft, attempt, { resolution: { outcome, reason, at: context.now, by: resolver } });
  if (outcome === "failed") keepWithPeople(draft, "A reviewer resolved its outcome");
  draft.move(STATUS_AFTER[outcome], "proposal.resolved", by(actor), { outcome, reason });
}
