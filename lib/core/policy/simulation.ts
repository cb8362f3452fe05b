import { NOTHING_SPENT, type Spending } from "./budget";
import { classify } from "./classify";
import type { Facts, Policy } from "./rule";

interface Window {
  per: number;
  /** The running total after each charge, oldest first. */
  totals: (Spending & { at: number })[];
  /** How many of them have left the window. */
  expired: number;
}

/** Classifies past proposals, oldest first, as if a policy had been in force all along, its budgets included. */
export function simulate(policy: Policy) {
  const windows = new Map<string, Window>();
  for (const { name, limit } of policy.rules) {
    if (limit) windows.set(name, { per: limit.per, totals: [], expired: 0 });
  }

  function spentAt(at: number, rule: string): Spending {
    const window = windows.get(rule);
    if (!window) return NOTHING_SPENT;
    while ((window.totals[window.expired]?.at ?? at) <= at - window.per) window.expired += 1;
    const [before, total] = [window.totals[window.expired - 1] ?? NOTHING_SPENT, window.totals.at(-1) ?? NOTHING_SPENT];
    return { count: total.count - before.count, sum: total.sum.minus(before.sum) };
  }

  return (facts: Facts, at: number, personOnly: string | null) => {
    const { classification, charges, unevaluable } = classify(facts, policy, {
      budgets: (rule) => spentAt(at, rule),
      personOnly,
      charged: [],
    });
    for (const { rule, amount } of charges) {
      const totals = windows.get(rule)?.totals ?? [];
      const total = totals.at(-1) ?? NOTHING_SPENT;
      totals.push({ at, count: total.count + 1, sum: total.sum.plus(amount) });
    }
    return { ...classification, unevaluable };
  };
}
