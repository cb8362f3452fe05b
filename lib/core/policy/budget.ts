import Big from "big.js";
import type { Facts, Limit, Rule } from "./rule";

export interface Spending {
  count: number;
  sum: Big;
}

/** What a rule has approved within its `limit`'s window. */
export type Budgets = (rule: string) => Spending;

export interface Charge {
  rule: string;
  amount: Big;
}

export const NOTHING_SPENT: Spending = { count: 0, sum: new Big(0) };

/** What approving would cost this rule, or why it cannot afford to. */
export function priceOf(rule: Rule, limit: Limit, facts: Facts, budgets: Budgets): Charge | string {
  const spent = budgets(rule.name);
  const exhausted = `Rule ${rule.name} has reached its limit.`;
  if (limit.count !== null && spent.count >= limit.count) return exhausted;
  if (!limit.sum) return { rule: rule.name, amount: NOTHING_SPENT.sum };

  const amount = limit.sum.amount(facts);
  if ("error" in amount) return `The amount for rule ${rule.name}'s limit could not be read: ${amount.error}`;
  if (amount.lt(0)) return `A negative amount cannot count toward rule ${rule.name}'s limit.`;
  return spent.sum.plus(amount).gt(limit.sum.max) ? exhausted : { rule: rule.name, amount };
}
