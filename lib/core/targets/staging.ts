import type { Change } from "../envelope/changes";
import type { Envelope } from "../envelope/envelope";
import { thingOf } from "../envelope/touched";
import type { JsonObject } from "../json/value";

/** A proposal for it asks only for an opinion. */
export const PLAN_TARGET = "plan";
export const FILES_TARGET = "files";
export const INBOX_TARGET = "inbox";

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
  /** Why it is stale from the start, if so. */
  outdated?: string | undefined;
  /** The workspace's files that it changes. */
  files?: string[] | undefined;
}

/** A staged row that is no longer as it was read, or with no `base`, one that a cascade has come to reach. */
export type Drift = {
  table: string;
  key: JsonObject;
  base: JsonObject | null;
  current: JsonObject | null;
  proposed: JsonObject | null;
  /** The names of those that have changed, hidden ones too. */
  columns?: string[];
};

/** Where the server has read the target, rules and cards go by what it read and not by what the agent said. */
export function withStagedChanges(envelope: Envelope, changes: Change[]): Envelope {
  const [only, ...others] = changes.filter((change) => !change.by_cascade);
  const table = only?.kind === "row" ? { type: only.table } : undefined;
  const record = (only && others.length === 0 && thingOf(only)) || table;
  return { ...envelope, changes, affected_record: record && { ...record } };
}
