import { type Actor, identityOf, sameIdentity } from "../actor";
import { Refusal } from "../refusal";
import { iso, SECOND } from "../time";
import { by, type Draft } from "./draft";
import type { Attempt } from "./execution";
import { currentAttempt, successOf } from "./execution";
import type { Finding } from "./finding";
import { alreadyExecuted, refuse, refuseForStatus, requireHash, requireOwnership } from "./guards";
import { type Proposal, runsOnServer } from "./proposal";
import { rechecksOf, recordFindings } from "./rechecks";
import { withinTenant } from "./visibility";

export interface Claim {
  type: "claim";
  claimId: string;
  hash: string;
  rechecks: { condition: string; passed: boolean; detail?: string | undefined }[];
  /** What the configured sources have just answered. */
  findings: Finding[];
  leaseSeconds: number;
}

/** An executor is told that a proposal is not approved, although it may not read it yet. */
export function requireExecutor(actor: Actor, proposal: Proposal): void {
  if (actor.type === "agent" && actor.scopes.includes("execute") && withinTenant(actor, proposal)) return;
  requireOwnership(actor, "execute", proposal);
}

export function requireExecutedBy(who: "agent" | "server", proposal: Proposal): void {
  if (runsOnServer(proposal) === (who === "server")) return;
  const instead =
    who === "agent"
      ? "The server executes this target. Call execute instead."
      : "An agent executes this target. Claim it instead.";
  throw refuse(proposal, "wrong_executor", instead);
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
  requireExecutedBy("agent", proposal);
  requireHash(proposal, command.hash);

  const running = proposal.status === "executing" ? currentAttempt(proposal) : undefined;
  if (running?.claimId === command.claimId && sameIdentity(running.by, claimer)) return;
  if (proposal.status !== "approved" || successOf(proposal)) throw refuseToExecute(proposal);

  const { findings } = command;
  const attested = command.rechecks.map(
    ({ condition, passed, detail }): Finding => ({ condition, source: null, passed, detail: detail ?? null }),
  );
  const failed = [...findings, ...attested].find((check) => check.passed === false);
  if (!failed) {
    requireAttested(proposal, attested);
    requireAnswered(proposal, findings);
  }

  const evidence = {
    ...recordFindings(draft, findings, attested, claimer),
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
  draft.addAttempt(attempt);
  draft.move("executing", "proposal.claimed", by(actor), { lease_until: iso(attempt.leaseUntil), ...evidence });
}

/** A source that is down has not said yes. The proposal stays approved, for a later try. */
export function requireAnswered(proposal: Proposal, findings: Finding[], due = rechecksOf(proposal)): void {
  for (const { condition, source, answeredBy } of due) {
    const finding = findings.find((one) => one.condition === condition && one.source === source);
    if (answeredBy !== "source" || finding?.passed) continue;
    throw refuse(
      proposal,
      "unavailable",
      `The re-check ${condition} could not be run. ${finding?.detail ?? "Try again."}`,
    );
  }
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
