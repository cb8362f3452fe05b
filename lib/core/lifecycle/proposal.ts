import type { Door, Identity } from "../actor";
import type { Addresses } from "../envelope/addresses";
import type { Binding } from "../envelope/revision";
import type { Classification } from "../policy/classify";
import type { Recheck } from "../policy/rule";
import { AGENT_KIND } from "../targets/fingerprint";
import { PLAN_TARGET } from "../targets/staging";
import { DAY, MINUTE } from "../time";
import type { Execution } from "./execution";
import { currentAttempt } from "./execution";
import type { Finding } from "./finding";
import type { Status } from "./status";

export const VERDICTS = ["approve", "reject", "request_changes", "revoke"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Decision {
  verdict: Verdict;
  reason: string | null;
  at: number;
  by: Identity;
  door: Door | null;
}

export interface Approval extends Decision {
  /** Of its giver's access at the time. See `generationOf`. */
  generation: number | null;
}

/** What the lifecycle and lists need of the current revision. Its payload is stored apart. */
export interface RevisionHead extends Addresses {
  number: number;
  hash: string;
  createdAt: number;
  title: string;
  operation: string;
  /** Of its target, when it was staged. */
  kind: string;
  /** The server read its changes from the target. */
  isRead: boolean;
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

interface CheckResult extends Finding {
  at: number;
  by: Identity;
}

/** An earlier proposal that this one bears on. */
export type Follows = { id: number; as: "takeover" | "possible_duplicate" | "undo" };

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
  /** Of the envelope as it is now, once a revision has changed it. */
  revisedFingerprint?: string;
  follows: Follows | null;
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
  execution: Execution;
  /** Of the rows that made it stale. */
  driftHash: string | null;
  comments: number;
  /** By reviewer, a digest of the rows that they have unticked. The rows themselves are stored apart. */
  rowChoices?: Record<string, string>;
  /** The first revision in which anyone unticked a row. That is no event, so a replay could not tell otherwise. */
  firstUntickedIn?: number;
  /** On any revision, so that statistics count it once. */
  wasApproved?: true;
  /** It is approved, and nobody has come to run it in the time that an agent takes. */
  isOverdue?: boolean;
  /** The time of the backup that it was last restored from while open. */
  restoredFrom?: number;
}

export function runsOnServer({ revision }: Proposal): boolean {
  return revision.kind !== AGENT_KIND;
}

/** It does not expire: it stands until a person marks it done. */
export function isApprovedPlan({ target, status }: Proposal): boolean {
  return target === PLAN_TARGET && status === "approved";
}

/** With a quarter of its time left, or a day if that is less. */
export function reminderAt({ expiresAt, revision }: Proposal): number {
  return expiresAt - Math.floor(Math.min(DAY, (expiresAt - revision.createdAt) / 4));
}

const TIME_TO_CLAIM = 5 * MINUTE;

/** When an approved proposal that waits for someone to run it starts to need attention. Null if it does not wait so. */
export function overdueAt(proposal: Proposal): number | null {
  const { status, execution, decision, isOverdue } = proposal;
  const isWaiting = status === "approved" && !execution.next && !isOverdue && !isApprovedPlan(proposal);
  return isWaiting ? (decision?.at ?? 0) + TIME_TO_CLAIM : null;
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
      return isApprovedPlan(proposal) ? null : Math.min(proposal.expiresAt, overdueAt(proposal) ?? proposal.expiresAt);
    case "executing":
      return runsOnServer(proposal) ? null : (currentAttempt(proposal)?.leaseUntil ?? null);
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
