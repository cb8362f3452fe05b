import { type Actor, identityOf } from "../actor";
import type { Author } from "../event";
import { classify } from "../policy/classify";
import type { Drift } from "../targets/staging";
import { iso } from "../time";
import { applyOutcome, factsOf } from "./begin-revision";
import { refuseToExecute, requireExecutor } from "./claim";
import { BY_SYSTEM, by, type Draft, storedFactsOf } from "./draft";
import type { Attempt } from "./execution";
import { successOf } from "./execution";
import type { Finding } from "./finding";
import { goStale, retryAt } from "./finish";
import { refuse, requireHash } from "./guards";
import { recordFindings } from "./rechecks";
import { requireSettings } from "./reclassify";
import { isAwaitingExecution } from "./status";

export interface Start {
  type: "start";
  hash: string;
  claimId: string;
  /** The settings that the caller took its re-checks from. */
  settingsVersion: number;
  /** How long until another node may take it that this one has died. */
  lease: number;
  /** What sources outside the target have just answered. */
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
export function start(draft: Draft, actor: Actor, { hash, claimId, settingsVersion, lease, findings }: Start): void {
  const { proposal, context } = draft;
  if (actor.type !== "system") requireExecutor(actor, proposal);
  requireHash(proposal, hash);
  const { next, tries } = proposal.execution;
  const mayRun = proposal.status === "approved" && (actor.type !== "system" || next !== null);
  if (!mayRun || successOf(proposal)) throw refuseToExecute(proposal);
  requireSettings(draft, settingsVersion);

  const attempt: Attempt = {
    claimId,
    revision: proposal.revision.number,
    hash,
    by: identityOf(actor),
    startedAt: context.now,
    leaseUntil: context.now + lease,
    report: null,
    resolution: null,
    resumes: next !== null,
  };
  draft.addAttempt(attempt);
  draft.updateExecution({ tries: tries + 1, next: { type: "lease_ends", at: attempt.leaseUntil } });
  draft.move("executing", "proposal.claimed", authorOf(actor), {
    lease_until: iso(attempt.leaseUntil),
    ...recordFindings(draft, findings),
  });
}

/**
 * The target could not be reached, so nothing started. Only a new reason is logged, or an outage would fill
 * the log.
 */
export function defer(draft: Draft, _actor: Actor, { hash, reason }: Defer): void {
  const { execution, revision } = draft.proposal;
  if (execution.next?.type !== "start" || hash !== revision.hash) return;
  draft.update({ note: reason });
  draft.schedule({ type: "start", at: retryAt(draft, "start"), blockedBy: reason });
  if (execution.next.blockedBy !== reason) draft.record("proposal.deferred", BY_SYSTEM, { reason });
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
  const facts = factsOf(storedFactsOf(draft).envelope, proposal, proposal.revision, context);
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
  draft.schedule(null);
}
