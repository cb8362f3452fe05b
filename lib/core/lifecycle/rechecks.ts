import type { Recheck } from "../policy/rule";
import type { Proposal } from "./proposal";

/** The server tests these itself when execution starts, whether or not an envelope names them. */
const BUILT_IN = new Set(["not_expired", "not_run_before", "agent_not_revoked"]);

export interface DueRecheck extends Recheck {
  answeredBy: "server" | "executor";
}

/** The re-checks that the envelope and the matching rules ask for, each once. */
export function rechecksOf(proposal: Proposal): DueRecheck[] {
  const asked = [...proposal.revision.rechecks, ...proposal.policy.rechecks];
  const distinct = new Map(asked.map((check) => [`${check.source}\n${check.condition}`, check]));
  return [...distinct.values()].map((check) => ({
    ...check,
    answeredBy: BUILT_IN.has(check.condition) ? "server" : "executor",
  }));
}
