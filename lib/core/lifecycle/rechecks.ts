import { type Identity, SYSTEM } from "../actor";
import type { RecheckData } from "../event-data";
import { isBuiltIn } from "../policy/answerable";
import type { Recheck } from "../policy/rule";
import type { Draft } from "./draft";
import type { Finding } from "./finding";
import type { Proposal } from "./proposal";

export interface DueRecheck extends Recheck {
  answeredBy: "server" | "source" | "executor";
}

export const RECORD_UNCHANGED = "record_unchanged";

/** The re-checks that the target, the envelope and the matching rules ask for, each once. */
export function rechecksOf({ revision, policy, follows }: Proposal): DueRecheck[] {
  // They are conditions for the change, which may be the very thing that made them false.
  const named = follows?.as === "undo" ? [] : [...revision.rechecks, ...policy.rechecks];
  const asked = revision.isRead
    ? [{ condition: RECORD_UNCHANGED, source: null }, ...named.filter((check) => check.condition !== RECORD_UNCHANGED)]
    : named;
  const distinct = new Map(asked.map((check) => [`${check.source}\n${check.condition}`, check]));
  return [...distinct.values()].map(({ condition, source }) => ({
    condition,
    source,
    answeredBy: isBuiltIn(condition, revision.isRead)
      ? "server"
      : policy.sources.includes(source ?? "")
        ? "source"
        : "executor",
  }));
}

/** Keeps the latest answers on the proposal, and returns what the log says of them. */
export function recordFindings(
  draft: Draft,
  findings: Finding[],
  attested: Finding[] = [],
  attester = SYSTEM,
): RecheckData {
  const all = [...findings, ...attested];
  if (all.length === 0) return {};
  const stamp = (by: Identity) => (finding: Finding) => ({ ...finding, at: draft.context.now, by });
  draft.update({ checks: [...findings.map(stamp(SYSTEM)), ...attested.map(stamp(attester))] });
  return { rechecks: all.map(({ condition, passed }) => ({ condition, passed })) };
}
