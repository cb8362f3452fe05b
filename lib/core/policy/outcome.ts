/** From loosest to strictest. */
export const OUTCOMES = ["allow", "require_approval", "escalate", "needs_context", "deny"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export function strictness(outcome: Outcome): number {
  return OUTCOMES.indexOf(outcome);
}

const RANKS = new Map([
  ["low", 0],
  ["review", 1],
  ["sensitive", 3],
  ["blocked", 4],
]);

/** A custom risk word may mean anything, "critical" included, so it ranks above `review`. */
export function riskRank(risk: string): number {
  return RANKS.get(risk) ?? 2;
}
