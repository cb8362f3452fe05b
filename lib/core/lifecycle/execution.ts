import type { Identity } from "../actor";
import type { Status } from "./status";

export const EXECUTION_OUTCOMES = ["succeeded", "failed", "unknown"] as const;
export type ExecutionOutcome = (typeof EXECUTION_OUTCOMES)[number];

/** Where a target keeps its own record of a commit. */
export type Receipt = { table: string; id: string };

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
  receipt?: Receipt | undefined;
  /** Of the values that the target chose, which an undo needs. */
  writtenHash?: string | undefined;
}

/** What the server does next about a proposal, unasked, and when. */
export type ServerStep =
  /** It is approved, and runs. `blockedBy` says why the last try could not. */
  | { type: "start"; at: number; blockedBy: string | null }
  /** An attempt is under way. If it has not ended by then, its node has died or its target is silent. */
  | { type: "lease_ends"; at: number }
  /** The outcome is unknown, and the target's receipt will settle it. */
  | { type: "read_receipt"; at: number }
  /** The outcome is unknown, and the target takes the same call twice. */
  | { type: "resend"; at: number };

export interface Execution {
  attempts: Attempt[];
  /** How often the server has started it. */
  tries: number;
  /** Null when the server waits for someone else. */
  next: ServerStep | null;
}

export const NOT_STARTED: Execution = { attempts: [], tries: 0, next: null };

/** As much of a proposal as these functions read. */
type Executable = { execution: Execution; revision: { number: number }; status: Status };

/** The attempt known to have had its effect, whatever the status says. */
export function successOf({ execution }: Executable): Attempt | undefined {
  return execution.attempts.find(
    ({ report, resolution }) => report?.outcome === "succeeded" || resolution?.outcome === "succeeded",
  );
}

export function currentAttempt({ execution, revision }: Executable): Attempt | undefined {
  return execution.attempts.find((attempt) => attempt.revision === revision.number);
}

/** Whether the proposal still waits to hear how this attempt went. */
export function isUnderWay(proposal: Executable, attempt: Attempt): boolean {
  return attempt === currentAttempt(proposal) && (proposal.status === "executing" || proposal.status === "unknown");
}

/** Why an approved proposal that the server means to run has not started, if a try has failed. */
export function blockOn({ execution: { next } }: Executable): string | null {
  return next?.type === "start" ? next.blockedBy : null;
}
