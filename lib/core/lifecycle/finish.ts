import type { Actor } from "../actor";
import type { Author } from "../event";
import type { Json } from "../json/value";
import type { Drift } from "../targets/staging";
import { HOUR, iso, MINUTE, SECOND } from "../time";
import { BY_SYSTEM, byTarget, type Draft } from "./draft";
import type { Attempt, Receipt, ServerStep } from "./execution";
import { currentAttempt, isUnderWay } from "./execution";
import type { Finding } from "./finding";
import { recordFindings } from "./rechecks";
import type { Report } from "./report";
import { amend, recordLate, recordReport } from "./report";

const LONGEST_PAUSE = MINUTE;

/** What a target says became of an attempt. */
export type Ending =
  | { outcome: "succeeded"; result: Json; written?: Json; receipt?: Receipt }
  | { outcome: "stale"; reason: string; drift: Drift[]; wasSent?: true }
  | { outcome: "failed" | "rolled_back"; reason: string }
  /** `next` is how the server can still find out. With none, a person or a late result settles it. */
  | { outcome: "unknown"; reason: string; next: "read_receipt" | "resend" | null }
  /** The target's own word, which counts as a claimer's result does. */
  | { outcome: "reported"; report: Pick<Report, "outcome" | "result"> }
  /** The target has the call, and this long to report on it. */
  | { outcome: "received"; lease: number };

export interface Finish {
  type: "finish";
  claimId: string;
  ending: Ending;
  findings: Finding[];
}

function after(pause: number, { context }: Draft, longest = LONGEST_PAUSE): number {
  return context.now + Math.min(longest, Math.max(SECOND, pause));
}

/** The longer a target has been away, the less often it is asked. */
export function retryAt(draft: Draft, step: ServerStep["type"]): number {
  const { proposal, context } = draft;
  const away = context.now - (currentAttempt(proposal)?.startedAt ?? proposal.updatedAt);
  // Each repeat of a call is an event, so those grow rarer than a look at a receipt does.
  return after(away / 4, draft, step === "resend" ? HOUR : LONGEST_PAUSE);
}

/** Records how one of the server's own attempts ended. */
export function finish(draft: Draft, _actor: Actor, { claimId, ending, findings }: Finish): void {
  const { proposal, context } = draft;
  const { attempts, tries } = proposal.execution;
  const attempt = attempts.find((one) => one.claimId === claimId);
  if (!attempt || attempt.report) return;
  const isOpen = isUnderWay(proposal, attempt);
  const others = attempts.filter((one) => one !== attempt);

  function close(outcome: "succeeded" | "failed", result: Json, fields: Partial<Attempt> = {}) {
    const report = { outcome, at: context.now, resultHash: draft.attach(result) };
    if (attempt) draft.updateExecution({ attempts: [...others, { ...attempt, ...fields, report }] });
    return { outcome, content_hash: report.resultHash };
  }

  if (ending.outcome === "reported") {
    recordReport(draft, attempt, byTarget(proposal.target), ending.report);
  } else if (ending.outcome === "succeeded") {
    const { result, receipt, written } = ending;
    const data = {
      ...close("succeeded", result, {
        receipt,
        writtenHash: written === undefined ? undefined : draft.attach(written),
      }),
      ...(receipt && { receipt }),
    };
    if (isOpen) draft.move("executed", "proposal.executed", BY_SYSTEM, { ...data, ...recordFindings(draft, findings) });
    else recordLate(draft, attempt, BY_SYSTEM, data);
  } else if (!isOpen) {
    return;
  } else if (ending.outcome === "received") {
    const leaseUntil = context.now + ending.lease;
    amend(draft, attempt, { leaseUntil, isReceived: true });
    draft.schedule({ type: "lease_ends", at: leaseUntil });
    draft.record("proposal.received", byTarget(proposal.target), { lease_until: iso(leaseUntil) });
  } else if (ending.outcome === "unknown") {
    draft.update({ note: ending.reason });
    draft.schedule(ending.next && { type: ending.next, at: retryAt(draft, ending.next) });
    if (proposal.status === "executing")
      draft.move("unknown", "proposal.unknown", BY_SYSTEM, { reason: ending.reason });
    else if (!ending.next) draft.record("proposal.unknown", BY_SYSTEM, { reason: ending.reason });
  } else if (ending.outcome === "failed" || proposal.status === "unknown") {
    // A target's message may quote a value, so it goes with the result and stays out of the log.
    draft.move("failed", "proposal.failed", BY_SYSTEM, close("failed", { error: ending.reason }));
    draft.update({ note: ending.reason });
  } else if (ending.outcome === "stale") {
    // A call that arrived stays on record, in case its target reports a success after all.
    if (ending.wasSent) close("failed", { error: ending.reason });
    else draft.updateExecution({ attempts: others });
    goStale(draft, BY_SYSTEM, ending.reason, findings, ending.drift);
  } else {
    const again: ServerStep = { type: "start", at: after(SECOND * 2 ** (tries - 1), draft), blockedBy: ending.reason };
    draft.updateExecution({ attempts: others, next: attempt.resumes ? again : null });
    draft.move("approved", "proposal.deferred", BY_SYSTEM, { reason: ending.reason });
  }
}

export function goStale(draft: Draft, author: Author, reason: string, findings: Finding[], drift: Drift[]): void {
  const driftHash = drift.length > 0 ? draft.attach(drift) : null;
  draft.update({ driftHash });
  draft.move("stale", "proposal.stale", author, {
    reason,
    ...recordFindings(draft, findings),
    ...(driftHash && { content_hash: driftHash }),
  });
}
