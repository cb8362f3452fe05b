import type { Actor } from "../actor";
import { identityOf, sameIdentity } from "../actor";
import type { Author } from "../event";
import type { OutcomeData } from "../event-data";
import type { Json } from "../json/value";
import { refuseToExecute, requireExecutedBy, requireExecutor } from "./claim";
import { BY_SYSTEM, by, byTarget, type Draft } from "./draft";
import type { Attempt, ExecutionOutcome } from "./execution";
import { isUnderWay } from "./execution";
import { alreadyExecuted, refuse } from "./guards";
import { isAwaitingExecution } from "./status";

export interface Report {
  type: "report";
  claimId: string;
  outcome: ExecutionOutcome;
  result?: Json | undefined;
}

const STATUS_AFTER = { succeeded: "executed", failed: "failed", unknown: "unknown" } as const;

export function amend(draft: Draft, attempt: Attempt, fields: Partial<Attempt>): void {
  const attempts = draft.proposal.execution.attempts.map((other) =>
    other === attempt ? { ...attempt, ...fields } : other,
  );
  draft.updateExecution({ attempts });
}

/** From a claimer, or from the system on behalf of a target that has shown the attempt's token. */
export function report(draft: Draft, actor: Actor, command: Report): void {
  const { proposal } = draft;
  const isTarget = actor.type === "system";
  if (!isTarget) {
    requireExecutor(actor, proposal);
    requireExecutedBy("agent", proposal);
  }

  const attempt = proposal.execution.attempts.findLast(
    (one) => one.claimId === command.claimId && (isTarget || sameIdentity(one.by, identityOf(actor))),
  );
  if (!attempt) {
    if (proposal.status !== "approved") throw refuseToExecute(proposal);
    throw refuse(proposal, "already_decided", "Claim the proposal before reporting a result.");
  }
  recordReport(draft, attempt, isTarget ? byTarget(proposal.target) : by(actor), command);
}

export function recordReport(
  draft: Draft,
  attempt: Attempt,
  author: Author,
  { outcome, result }: Pick<Report, "outcome" | "result">,
): void {
  const { proposal, context } = draft;
  const earlier = attempt.report?.outcome;
  if (earlier === outcome) return;
  if (earlier === "succeeded") throw alreadyExecuted(proposal);
  if (earlier === "failed" && outcome === "unknown") {
    throw refuse(proposal, "already_decided", "This claim was reported as failed.");
  }

  const resultHash = result === undefined ? null : draft.attach(result);
  const data = { outcome, ...(resultHash && { content_hash: resultHash }) };
  const status = STATUS_AFTER[outcome];
  amend(draft, attempt, { report: { outcome, at: context.now, resultHash } });

  if (isUnderWay(proposal, attempt) && status !== proposal.status) {
    draft.move(status, `proposal.${status}`, author, data);
    return;
  }

  recordLate(draft, attempt, author, data);
  // Recorded all the same: whoever says it ran must stop it from running again.
  if (outcome === "succeeded" && earlier === "failed") {
    throw refuse(
      draft.proposal,
      "already_decided",
      "This claim was reported as failed. The success is on record, and nothing more will run.",
    );
  }
}

export function recordLate(draft: Draft, { revision, hash }: Attempt, author: Author, data: OutcomeData): void {
  draft.record("proposal.late_result", author, { ...data, revision, hash });
  if (data.outcome === "succeeded" && isAwaitingExecution(draft.proposal.status)) {
    draft.move("stale", "proposal.stale", BY_SYSTEM, { reason: `Revision ${revision} turned out to have run.` });
  }
}
