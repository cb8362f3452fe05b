import type { Outcome } from "../policy/outcome";

export const COMPARISONS = {
  "<=": "is at most",
  "<": "is less than",
  ">": "is more than",
  ">=": "is at least",
  "==": "is",
  "!=": "is not",
  contains: "contains",
  endsWith: "ends with",
  missing: "is missing",
};

export type Comparison = keyof typeof COMPARISONS;

export const OUTCOME_LABELS: Record<Outcome, string> = {
  allow: "Allow",
  require_approval: "Require approval",
  escalate: "Escalate",
  needs_context: "Ask for context",
  deny: "Deny",
};
