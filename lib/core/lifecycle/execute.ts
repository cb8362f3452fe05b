import { type Actor, identityOf } from "../actor";
import type { Json } from "../json/value";
import { classify } from "../policy/classify";
import type { Drift } from "../targets/staging";
import { iso, MINUTE, SECOND } from "../time";
import { applyOutcome } from "./begin-revision";
import { refuseToExecute, requireExecutor } from "./claim";
import { type Author, BY_SYSTEM, by, type Draft } from "./draft";
import { refuse, requireHash } from "./guards";
import { type Attempt, currentAttempt, successOf } from "./proposal";
import { type Finding, recordFindings } from "./rechecks";
import { isAwaitingExecution } from "./status";

/** Short, because taking over is always safe: the receipt decides, and waits for a commit that is under way. */
const LEASE = 5 * SECOND;
const LONGEST_PAUSE = MINUTE;

export interface Start {
  type: "start";
  hash: string;
  claimId: string;
  /** The settings that the caller took its re-checks from. */
  settingsVersion: number;
}

/** What a target says became of an attempt. */
export type Ending =
  | { outcome: "succeeded"; result: Json; written: Json; receipt: { table: string; id: string } }
  | { outcome: "stale"; reason: string; drift: Drift[] }
  | { outcome: "failed" | "rolled_back" | "unknown"; reason: string };

export interface Finish {
  type: "finish";
  claimId: string;
  ending: Ending;
  findings: Finding[];
}

export interface Defer {
  type: "defer";
  hash: string;
  reason: string;
}

export interface Checked {
  type: "checked";
  hash: string;
  findings: Finding[];
  drift: Drift[];
}

export interface Settle {
  type: "settle";
  rule: string;
}

const authorOf = (actor: Actor): Author => (actor.type === "system" ? BY_SYSTEM : by(actor));

/** The server's own claim. Nothing may be sent to the target before this has committed. */
export function start(draft: Draft, actor: Actor, { hash, claimId, settingsVersion }: Start): void {
  const { proposal, context } = draft;
  if (actor.type !== "system") requireExecutor(actor, proposal);
  requireHash(proposal, hash);
  const mayRun = proposal.status === "approved" && (actor.type !== "system" || proposal.runAt !== null);
  if (!mayRun || successOf(proposal)) throw refuseToExecute(proposal);
  if (settingsVersion !== context.policy.version) {
    throw refuse(proposal, "unavailable", "The settings have just changed. Try again.");
  }

  const attempt: Attempt = {
    claimId,
    revision: proposal.revision.number,
    hash,
    by: identityOf(actor),
    startedAt: context.now,
    leaseUntil: context.now + LEASE,
    report: null,
    resolution: null,
    resumes: proposal.runAt !== null,
  };
  draft.update({ attempts: [...proposal.attempts, attempt], tries: proposal.tries + 1, runAt: attempt.leaseUntil });
  draft.move("executing", "proposal.claimed", authorOf(actor), { lease_until: iso(attempt.leaseUntil) });
}

function after(pause: number, { context }: Draft): number {
  return context.now + Math.min(LONGEST_PAUSE, Math.max(SECOND, pause));
}

/** The longer a target has been away, the less often it is asked. */
function nextLook(draft: Draft): number {
  return after((draft.context.now - draft.proposal.updatedAt) / 4, draft);
}

export function finish(draft: Draft, _actor: Actor, { claimId, ending, findings }: Finish): void {
  const { proposal, context } = draft;
  const attempt = proposal.attempts.find((one) => one.claimId === claimId);
  if (!attempt || attempt.report) return;
  const isOpen =
    attempt === currentAttempt(proposal) && (proposal.status === "executing" || proposal.status === "unknown");
  const others = proposal.attempts.filter((one) => one !== attempt);
  const close = (outcome: "succeeded" | "failed", result: Json, fields: Partial<Attempt> = {}) => {
    const report = { outcome, at: context.now, resultHash: draft.attach(result) };
    draft.update({ attempts: [...others, { ...attempt, ...fields, report }], ...(isOpen && { runAt: null }) });
    return { outcome, content_hash: report.resultHash };
  };

  if (ending.outcome === "succeeded") {
    const data = {
      ...close("succeeded", ending.result, { receipt: ending.receipt, writtenHash: draft.attach(ending.written) }),
      receipt: ending.receipt,
    };
    if (isOpen) draft.move("executed", "proposal.executed", BY_SYSTEM, { ...data, ...recordFindings(draft, findings) });
    else draft.record("proposal.late_result", BY_SYSTEM, { ...data, revision: attempt.revision, hash: attempt.hash });
    if (isAwaitingExecution(draft.proposal.status)) {
      draft.move("stale", "proposal.stale", BY_SYSTEM, {
        reason: `Revision ${attempt.revision} turned out to have run.`,
      });
    }
  } else if (!isOpen) {
    return;
  } else if (ending.outcome === "unknown") {
    draft.update({ runAt: nextLook(draft) });
    if (proposal.status === "executing") {
      draft.move("unknown", "proposal.unknown", BY_SYSTEM, { reason: ending.reason });
    }
  } else if (ending.outcome === "failed" || proposal.status === "unknown") {
    // A database's message may quote a value, so it goes with the result and stays out of the log.
    draft.move("failed", "proposal.failed", BY_SYSTEM, close("failed", { error: ending.reason }));
    draft.update({ note: ending.reason });
  } else if (ending.outcome === "stale") {
    draft.update({ attempts: others });
    goStale(draft, BY_SYSTEM, ending.reason, findings, ending.drift);
  } else {
    draft.update({
      attempts: others,
      runAt: attempt.resumes ? after(SECOND * 2 ** (proposal.tries - 1), draft) : null,
    });
    draft.move("approved", "proposal.deferred", BY_SYSTEM, { reason: ending.reason });
  }
}

function goStale(draft: Draft, author: Author, reason: string, findings: Finding[], drift: Drift[]): void {
  const driftHash = drift.length > 0 ? draft.attach(drift) : null;
  draft.update({ driftHash });
  draft.move("stale", "proposal.stale", author, {
    reason,
    ...recordFindings(draft, findings),
    ...(driftHash && { content_hash: driftHash }),
  });
}

/**
 * The target could not be reached, so nothing started. Only a new reason is logged, or an outage would fill
 * the log.
 */
export function defer(draft: Draft, _actor: Actor, { hash, reason }: Defer): void {
  const { status, runAt, revision, note } = draft.proposal;
  if (status !== "approved" || runAt === null || hash !== revision.hash) return;
  draft.update({ runAt: nextLook(draft), note: reason });
  if (note !== reason) draft.record("proposal.deferred", BY_SYSTEM, { reason });
}

/** Records re-checks that the server has just run. One that failed makes the proposal stale. */
export function checked(draft: Draft, actor: Actor, { hash, findings, drift }: Checked): void {
  if (actor.type !== "system") requireExecutor(actor, draft.proposal);
  requireHash(draft.proposal, hash);
  if (!isAwaitingExecution(draft.proposal.status)) throw refuseToExecute(draft.proposal);
  const failed = findings.find((finding) => finding.passed === false);
  if (failed) goStale(draft, authorOf(actor), whyStale(failed), findings, drift);
  else draft.record("proposal.rechecked", authorOf(actor), recordFindings(draft, findings));
}

export function whyStale({ condition, source, detail }: Finding): string {
  return source === null && detail ? detail : `The re-check ${condition} failed.`;
}

/** Runs policy again, and approves if the named rule now settles the proposal. */
export function settle(draft: Draft, actor: Actor, { rule }: Settle): void {
  const { proposal, context } = draft;
  requireExecutor(actor, proposal);
  if (proposal.status !== "pending" && proposal.status !== "approved") throw refuseToExecute(proposal);
  if (!context.envelope) throw new Error(`Proposal ${proposal.id} needs its envelope to be settled`);

  const facts = { envelope: context.envelope, agent: proposal.agent.name, tenant: proposal.tenant };
  const { classification, charges } = classify(facts, context.policy, { ...proposal, budgets: context.budgets });
  if (!classification.settledBy.includes(rule)) {
    const why =
      classification.outcome === "allow" ? "It does not match, or does not say settle: true." : classification.reason;
    throw refuse(proposal, "not_approved", `Rule ${rule} does not settle this proposal. ${why}`);
  }
  if (proposal.status === "approved") return;
  draft.update({ policy: classification, approvals: [] });
  applyOutcome(draft, charges);
  // The caller executes it next, and is the one to hear how that went.
  draft.update({ runAt: null });
}
