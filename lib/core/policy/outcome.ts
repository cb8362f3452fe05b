/** From loosest to strictest. */
export const OUTCOMES = ["allow", "require_approval", "escalate", "needs_context", "deny"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export function strictness(outcome: Outcome): number {
  return OUTCOMES.indexOf(outcome);
}

const RISKS = ["low", "review", "sensitive", "blocked"] as const;

/** A custom risk word ranks with `review`. */
export function riskRank(risk: string): number {
  const known: readonly string[] = RISKS;
  return known.indexOf(known.includes(risk) ? risk : "review");
}
