import type { Identity } from "../core/actor";
import type { Envelope } from "../core/envelope/envelope";
import type { Binding } from "../core/envelope/revision";
import type { Json, JsonObject } from "../core/json/value";
import type { Finding } from "../core/lifecycle/finding";
import type { Ending } from "../core/lifecycle/finish";
import type { Recheck } from "../core/policy/rule";
import type { Drift, Staging } from "../core/targets/staging";
import type { LockedWorkspace } from "../store/write";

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
  claimId: string;
  proposal: number;
  hash: string;
  /** Who asked for the change: its agent, or the person behind an undo. */
  author: Identity;
  approver: string;
  sealed: string;
  lateArguments: JsonObject;
  /** The re-checks that this target answers, and so runs inside its own transaction. */
  rechecks: Recheck[];
  /** A call for this revision may already have arrived. */
  isRepeat: boolean;
  hasExpired(): boolean;
  /** The proposal as the API shows it, as JSON text. */
  describe(): Promise<string>;
}

export interface Applied {
  ending: Ending;
  findings: Finding[];
  /** Another proposal, for the writer to withdraw in the same transaction. */
  withdraws?: number;
  /** The workspace's files that now have a new version. */
  changedFiles?: string[];
}

/**
 * What a kind of target may offer besides applying. A method throws a `Refusal` only when it has changed
 * nothing; `unavailable` means that trying again may work.
 */
interface Abilities {
  /** Checks the target against the settings, and sets up what it needs. It answers with what it found. */
  prepare?(): Promise<string[]>;
  /** Works out the effect, changing nothing. `previous` is what the last revision sealed. */
  stage?(subject: Subject, previous?: string): Promise<Staging>;
  /** Stages the inverse of what was applied. */
  invert?(applied: { sealed: string; written: Json; title: string }, previous?: string): Promise<Staging>;
  /** The same staging without some of its changes, by position. It reads nothing. */
  leaveOut?(staging: Staging, positions: ReadonlySet<number>): Staging;
  /** The names of the rows that have been left out. They stay out when it is staged again. */
  leftOut?(sealed: string): string[];
  /** What to stage again from, so that these rows are no longer left out. */
  putBack?(sealed: string, names: ReadonlySet<string>): string;
  /** An action that asks for just what was staged, where staging may have made that differ from the envelope's. */
  actionOf?(sealed: string): JsonObject;
  /** The number of the proposal that running this would withdraw. */
  withdraws?(sealed: string): number;
  /** Whether what was staged still holds. */
  recheck?(sealed: string): Promise<{ finding: Finding; drift: Drift[] }>;
  /** Answers re-checks as a source, for a proposal on any target. */
  answer?(rechecks: Recheck[], subject: Subject): Promise<Finding[]>;
  /** Makes sure that it could be applied now. */
  probe?(run: Pick<Run, "sealed" | "lateArguments" | "envelope">): Promise<void>;
}

export type Recovery = Pick<Run, "id" | "attempt" | "proposal" | "hash" | "sealed"> & { isReceived: boolean };

/** Another system. It is called between two of the writer's transactions. */
export interface OutsideTarget extends Abilities {
  /** How long until another node may take it that the one applying has died. */
  lease: number;
  /** A call with an unknown outcome may simply be sent again. */
  isIdempotent?: boolean;
  apply(run: Run): Promise<Applied>;
  /** Finds out what became of an attempt, and where it can, makes sure that it can no longer happen. */
  recover(run: Recovery): Promise<Ending | "running">;
}

/** Something in Countersign's own store. It changes in the transaction that records it, so it needs no recovery. */
export interface InsideTarget extends Abilities {
  applyInside(workspace: LockedWorkspace, run: Run): Promise<Applied>;
}

/** A system that the server changes itself. */
export type Target = OutsideTarget | InsideTarget;
