import type { Binding } from "../core/envelope/revision";
import type { Envelope } from "../core/envelope/schema";
import type { Json, JsonObject } from "../core/json/value";
import type { Ending } from "../core/lifecycle/execute";
import type { Finding } from "../core/lifecycle/rechecks";
import type { Recheck } from "../core/policy/rule";
import type { Drift, Staging } from "../core/targets/staging";

/** The proposal that a target is asked about. */
export interface Subject extends Binding {
  agent: string;
  envelope: Envelope;
}

export interface Run extends Subject {
  /** The revision's random id, which keys its receipt. */
  id: string;
  /** Counts up, so that an attempt that has been given up on can be told from the next. */
  attempt: number;
  proposal: number;
  hash: string;
  approver: string;
  sealed: string;
  lateArguments: JsonObject;
  /** The re-checks that this target answers, and so runs inside its own transaction. */
  rechecks: Recheck[];
  hasExpired(): boolean;
}

/**
 * A system that the server changes itself. A method throws a `Refusal` only when it has changed nothing;
 * `unavailable` means that trying again may work.
 */
export interface Target {
  /** Checks the target against the settings, and sets up what it needs. It answers with what it found. */
  prepare(): Promise<string[]>;
  /** Works out the effect, changing nothing. Rows that were left out of `previous` stay out. */
  stage(subject: Subject, previous?: string): Promise<Staging>;
  /** Stages the inverse of what was applied. */
  invert(applied: { sealed: string; written: Json; title: string }, previous?: string): Promise<Staging>;
  /** The same staging without some of its changes, by position. It reads nothing. */
  leaveOut(staging: Staging, positions: ReadonlySet<number>): Staging;
  /** Whether what was staged still holds. */
  recheck(sealed: string): Promise<{ finding: Finding; drift: Drift[] }>;
  /** Answers re-checks as a source, for a proposal on any target. */
  answer(rechecks: Recheck[], subject: Subject): Promise<Finding[]>;
  /** Makes sure that `apply` could start now. */
  probe(run: Pick<Run, "sealed" | "lateArguments" | "envelope">): Promise<void>;
  apply(run: Run): Promise<{ ending: Ending; findings: Finding[] }>;
  /** Finds out what became of an attempt, and makes sure that it can no longer happen if it has not. */
  recover(run: Pick<Run, "id" | "attempt" | "proposal" | "hash" | "sealed">): Promise<Ending | "running">;
}
