import type { Change } from "../envelope/changes";
import type { Envelope } from "../envelope/schema";
import type { JsonObject } from "../json/value";

export type Executor = "agent" | "sql";

/** Something that the server read for itself. */
export type ReadEvidence = { name: string; summary: string; rows: JsonObject[] };

/** What a server-side target found when it worked out a proposal's effect. */
export interface Staging {
  changes: Change[];
  evidence: ReadEvidence[];
  /** The target's own record of what to do. It may hold what the proposal must not reveal, so it is never shown. */
  sealed: string;
  title: string;
  reversible: boolean;
}

/** A staged row that is no longer as it was read. */
export type Drift = {
  table: string;
  key: JsonObject;
  base: JsonObject | null;
  current: JsonObject | null;
  proposed: JsonObject | null;
};

export function executorOf(targetFingerprint: string): Executor {
  return targetFingerprint.startsWith("sql:") ? "sql" : "agent";
}

/** Where the server has read the target, rules and cards go by what it read and not by what the agent said. */
export function withStagedChanges(envelope: Envelope, changes: Change[]): Envelope {
  const [only] = changes;
  const key = changes.length === 1 && only?.kind === "row" ? Object.values(only.key) : [];
  const record =
    only?.kind === "row" ? { type: only.table, id: key.length > 0 ? key.join(", ") : undefined } : undefined;
  return { ...envelope, changes, affected_record: record };
}
