import type { Door, Identity } from "../actor";
import type { Addresses } from "../envelope/addresses";
import type { Binding } from "../envelope/revision";
import type { Classification } from "../policy/classify";
import type { Recheck } from "../policy/rule";
import type { Executor } from "../targets/staging";
import { PLAN_TARGET } from "../targets/staging";
import { DAY } from "../time";
import type { Finding } from "./rechecks";
import type { Status } from "./status";

export const VERDICTS = ["approve", "reject", "request_changes", "revoke"] as const;
export type Verdict = (typeof VERDICTS)[number];

export const EXECUTION_OUTCOMES = ["succeeded", "failed", "unknown"] as const;
export type ExecutionOutcome = (typeof EXECUTION_OUTCOMES)[number];

export interface Decision {
  verdict: Verdict;
  reason: string | null;
  at: number;
  by: Identity;
  door: Door | null;
}

export interface Approval extends Decision {
  /** For a reviewing agent, which of its keys' generations gave it. */
  generation: number | null;
}

/** What the lifecycle and lists need of the current revision. Its payload is stored apart. */
export interface RevisionHead extends Addresses {
  number: number;
  hash: string;
  createdAt: number;
  title: string;
  operation: string;
  executor: Executor;
  /** The fingerprint of the target that it was staged against. */
  target: string;
  record: string | null;
  recordId: string | null;
  evidenceCount: number;
  priority: number;
  goal?: string | undefined;
  reversible: boolean | null;
  /** The envelope's own `expires_at`. */
  expiresAt: number | null;
  rechecks: Recheck[];
  /** The workspace's files that it changes. */
  files?: string[] | undefined;
  /** A person changed what the agent sent. */
  edited: boolean;
  /** That change left the agent's stated diff behind, so the diff was removed. */
  diffOutdated: boolean;
}

export interface CheckResult extends Finding {
  at: number;
  by: Identity;
}

/** One claim, and what became of it. */
export interface Attempt {
  claimId: string;
  revision: number;
  hash: string;
  by: Identity;
  startedAt: number;
  leaseUntil: number;
  report: { outcome: ExecutionOutcome; at: number; resultHash: string | null } | null;
  resolution: { outcome: ExecutionOutcome; at: number; by: Identity; reason: string } | null;
  /** The rest is for the server's own attempts. This one says whether it tries again unasked. */
  resumes?: boolean;
  /** The target has answered that it has the call. */
  isReceived?: true;
  receipt?: { table: string; id: string } | undefined;
  /** Of the values that the target chose, which an undo needs. */
  writtenHash?: string | undefined;
}

/** A proposal's whole state. Times are milliseconds since 1970. */
export interface Proposal extends Binding {
  id: number;
  status: Status;
  /** Why it has this status, where a decision does not say. */
  note: string | null;
  createdAt: number;
  updatedAt: number;
  expiresAt: number;
  /** Reviewers have been told that this revision is about to expire. */
  reminded: boolean;
  /** The generation is null for a person's undo, which rests on no key. */
  agent: { name: string; generation: number | null };
  target: string;
  /** The idempotency key within its scope, as indexed. */
  key: string | null;
  /** Of the envelope as first sent. */
  fingerprint: string;
  follows: { id: number; as: "takeover" | "possible_duplicate" | "undo" } | null;
  revision: RevisionHead;
  policy: Classification;
  /** Why no rule may approve it, if so. Once set, it stays through every revision. */
  personOnly: string | null;
  editors: string[];
  /** Rules whose budgets paid for this revision. */
  charged: string[];
  approvals: Approval[];
  decision: Decision | null;
  checks: CheckResult[];
  attempts: Attempt[];
  /** How often the server has started it. */
  tries: number;
  /** When the server should next run it, or find out what became of it. */
  runAt: number | null;
  /** Of the rows that made it stale. */
  driftHash: string | null;
  comments: number;
  /** The time of the backup that it was last restored from while open. */
  restoredFrom?: number;
}

/** The attempt known to have had its effect, whatever the status says. */
export function successOf(proposal: Proposal): Attempt | undefined {
  return proposal.attempts.find(
    ({ report, resolution }) => report?.outcome === "succeeded" || resolution?.outcome === "succeeded",
  );
}

export function currentAttempt(proposal: Proposal): Attempt | undefined {
  return proposal.attempts.find((attempt) => attempt.revision === proposal.revision.number);
}

/** Whether the proposal still waits to hear how this attempt went. */
export function isUnderWay(proposal: Proposal, attempt: Attempt): boolean {
  return attempt === currentAttempt(proposal) && (proposal.status === "executing" || proposal.status === "unknown");
}

/** It does not expire: it stands until a person marks it done. */
export function isApprovedPlan({ target, status }: Proposal): boolean {
  return target === PLAN_TARGET && status === "approved";
}

/** With a quarter of its time left, or a day if that is less. */
export function reminderAt({ expiresAt, revision }: Proposal): number {
  return expiresAt - Math.floor(Math.min(DAY, (expiresAt - revision.createdAt) / 4));
}

/** When time alone will next change the proposal. */
export function dueAt(proposal: Proposal): number | null {
  switch (proposal.status) {
    case "pending": {
      const escalations = proposal.policy.quorums.flatMap(({ escalation }) =>
        escalation && !escalation.reached ? [proposal.revision.createdAt + escalation.after] : [],
      );
      return Math.min(proposal.reminded ? proposal.expiresAt : reminderAt(proposal), ...escalations);
    }
    case "needs_revision":
    case "approved":
      return isApprovedPlan(proposal) ? null : proposal.expiresAt;
    case "executing":
      return proposal.revision.executor === "agent" ? (currentAttempt(proposal)?.leaseUntil ?? null) : null;
    case "unknown":
    case "stale":
    case "expired":
    case "failed":
    case "executed":
    case "rejected":
    case "denied":
    case "withdrawn":
      return null;
  }
}
