import { type Actor, identityOf, sameIdentity } from "../actor";
import { Refusal } from "../refusal";
import { iso, SECOND } from "../time";
import { by, type Draft } from "./draft";
import { alreadyExecuted, refuse, refuseForStatus, requireHash, requireOwnership } from "./guards";
import { type Attempt, type CheckResult, currentAttempt, type Proposal, successOf } from "./proposal";
import { rechecksOf } from "./rechecks";
import { withinTenant } from "./visibility";

export interface Claim {
  type: "claim";
  claimId: string;
  hash: string;
  rechecks: { condition: string; passed: boolean; detail?: string | undefined }[];
  leaseSeconds: number;
}

/** An executor is told that a proposal is not approved, although it may not read it yet. */
export function requireExecutor(actor: Actor, proposal: Proposal): void {
  if (actor.type === "agent" && actor.scopes.includes("execute") && withinTenant(actor, proposal)) return;
  requireOwnership(actor, "execute", proposal);
}

export function refuseToExecute(proposal: Proposal): Refusal {
  if (successOf(proposal)) return alreadyExecuted(proposal);
  const hasOwnCode = ["expired", "stale", "executing", "unknown"].includes(proposal.status);
  return hasOwnCode
    ? refuseForStatus(proposal)
    : refuse(proposal, "not_approved", "Can only execute approved proposals");
}

export function claim(draft: Draft, actor: Actor, command: Claim): void {
  const { proposal, context } = draft;
  const claimer = identityOf(actor);
  requireExecutor(actor, proposal);
  requireHash(proposal, command.hash);

  const running = proposal.status === "executing" ? currentAttempt(proposal) : undefined;
  if (running?.claimId === command.claimId && sameIdentity(running.by, claimer)) return;
  if (proposal.status !== "approved" || successOf(proposal)) throw refuseToExecute(proposal);

  const attested = command.rechecks.map(({ condition, passed, detail }) => ({
    condition,
    passed,
    detail: detail ?? null,
  }));
  const failed = attested.find((check) => !check.passed);
  if (!failed) requireAttested(proposal, attested);

  draft.update({ checks: attested.map((check): CheckResult => ({ ...check, at: context.now, by: claimer })) });
  const evidence = {
    rechecks: attested.map(({ condition, passed }) => ({ condition, passed })),
    ...(attested.some((check) => check.detail !== null) && { content_hash: draft.attach(attested) }),
  };
  if (failed) {
    draft.move("stale", "proposal.stale", by(actor), {
      reason: `The re-check ${failed.condition} failed.`,
      ...evidence,
    });
    throw refuseForStatus(draft.proposal);
  }

  const attempt: Attempt = {
    claimId: command.claimId,
    revision: proposal.revision.number,
    hash: proposal.revision.hash,
    by: claimer,
    startedAt: context.now,
    leaseUntil: context.now + Math.round(command.leaseSeconds * SECOND),
    report: null,
    resolution: null,
  };
  draft.update({ attempts: [...proposal.attempts, attempt] });
  draft.move("executing", "proposal.claimed", by(actor), { lease_until: iso(attempt.leaseUntil), ...evidence });
}

function requireAttested(proposal: Proposal, attested: { condition: string }[]): void {
  const answered = new Set(attested.map((check) => check.condition));
  const missing = rechecksOf(proposal).filter(
    (check) => check.answeredBy === "executor" && !answered.has(check.condition),
  );
  if (missing.length === 0) return;
  const conditions = missing.map((check) => check.condition);
  throw new Refusal("invalid", `Check and attest each re-check before claiming. Missing: ${conditions.join(", ")}.`, {
    status: proposal.status,
    issues: conditions.map((condition) => ({ path: "rechecks", message: `${condition} is not attested.` })),
  });
}
