import { DAY } from "../time";
import { statedRechecks, unanswerable } from "./answerable";
import { type Budgets, type Charge, priceOf } from "./budget";
import { claimedGroup, floorFromClaims, type Verdict } from "./claims";
import { type Outcome, riskRank, strictness } from "./outcome";
import { oneApprovalFrom, type Quorum, quorumOf, withPerson } from "./quorum";
import type { Facts, Policy, Recheck, Rule } from "./rule";

const DEFAULT_EXPIRY = 7 * DAY;

export interface Classification extends Verdict {
  /** The version of the settings that gave it. */
  version: number;
  rules: ({ name: string } & Verdict)[];
  risk: string;
  riskFrom: "rule" | "agent" | "default";
  quorums: Quorum[];
  expiresIn: number;
  rechecks: Recheck[];
  /** The configured sources that answer some of its re-checks. */
  sources: string[];
  /** The rules that allow it and also have it run. */
  settledBy: string[];
}

export interface Circumstances {
  budgets: Budgets;
  /** Why no rule may approve this proposal, if so. */
  personOnly: string | null;
  /** Rules that have already paid for this revision. */
  charged: readonly string[];
}

interface Match extends Verdict {
  rule: Rule;
}

/** The strictest of all that have a say wins, so neither order nor a claim can loosen the outcome. */
export function classify(facts: Facts, policy: Policy, circumstances: Circumstances) {
  const { matches, unevaluable } = withoutStackTraces(() => evaluate(policy, facts));
  const verdicts: Verdict[] = [...matches];
  // Were such a rule merely dropped, another could allow the proposal past its limit or without its re-checks.
  for (const { rule, reason } of unevaluable) {
    if (rule.outcome === "allow" && (rule.limit || rule.rechecks.length > 0)) {
      verdicts.push({ outcome: "require_approval", reason });
    }
  }
  const quorums = matches.filter(({ outcome }) => isReviewed(outcome)).map(({ rule }) => quorumOf(rule));

  // A rule that reads claims never stands in for the default, or a claim could lift `default: deny`.
  const unmatched = matches.every(({ rule }) => rule.readsClaims);
  if (unmatched) verdicts.push(defaultVerdict(policy));
  const floor = floorFromClaims(facts.envelope, policy);
  if (floor) verdicts.push(floor);
  if (circumstances.personOnly) verdicts.push({ outcome: "require_approval", reason: circumstances.personOnly });

  const rechecks = matches.flatMap(({ rule }) => rule.rechecks);
  const allRechecks = [...statedRechecks(facts.envelope), ...rechecks];
  const blocked = unanswerable(allRechecks, facts, policy);
  if (blocked) verdicts.push(blocked);

  const allowed = verdicts.every(({ outcome }) => outcome === "allow");
  const prices = allowed ? pricesOf(matches, facts, circumstances) : [];
  for (const price of prices) {
    if (typeof price === "string") verdicts.push({ outcome: "require_approval", reason: price });
  }

  const { outcome, reason } = verdicts.reduce((strictest, next) =>
    strictness(next.outcome) > strictness(strictest.outcome) ? next : strictest,
  );
  const group = claimedGroup(facts.envelope, policy);
  if (group) quorums.push(oneApprovalFrom(group));
  const takesPerson =
    circumstances.personOnly !== null ||
    unevaluable.some(({ rule }) => isReviewed(rule.outcome)) ||
    !matches.some((match) => isReviewed(match.outcome) && !match.rule.readsClaims);
  const allQuorums = takesPerson ? withPerson(quorums) : quorums;

  const classification: Classification = {
    version: policy.version,
    outcome,
    reason,
    rules: matches.map(({ rule, outcome, reason }) => ({ name: rule.name, outcome, reason })),
    ...riskOf(matches, facts, outcome),
    quorums: isReviewed(outcome) ? allQuorums : [],
    expiresIn: expiryOf(matches),
    rechecks,
    sources: [...policy.sources.keys()].filter((name) => allRechecks.some(({ source }) => source === name)),
    settledBy: outcome === "allow" ? matches.flatMap(({ rule }) => (rule.settles ? rule.name : [])) : [],
  };
  const charges = outcome === "allow" ? prices.filter((price): price is Charge => typeof price !== "string") : [];
  return { classification, charges, unevaluable };
}

function isReviewed(outcome: Outcome): boolean {
  return outcome === "require_approval" || outcome === "escalate";
}

function defaultVerdict(policy: Policy): Verdict {
  const consequence = policy.default === "deny" ? "the default is to deny" : "a person decides";
  return { outcome: policy.default, reason: `No rule matches: ${consequence}.` };
}

/** A condition that cannot be evaluated never allows, and never denies outright either. */
function evaluate(policy: Policy, facts: Facts) {
  const matches: Match[] = [];
  const unevaluable: { rule: Rule; reason: string }[] = [];
  for (const rule of policy.rulesFor(facts.envelope.target_system)) {
    const matched = rule.matches(facts);
    if (matched === true) matches.push({ rule, outcome: rule.outcome, reason: rule.reason });
    if (typeof matched === "boolean") continue;
    const reason = `Rule ${rule.name} could not be evaluated: ${matched.error}`;
    unevaluable.push({ rule, reason });
    if (rule.outcome !== "allow") {
      matches.push({ rule, outcome: isReviewed(rule.outcome) ? rule.outcome : "needs_context", reason });
    }
  }
  return { matches, unevaluable };
}

/** A missing field is routine in a rule, and its error's stack trace would cost more than the whole rule. */
function withoutStackTraces<Result>(work: () => Result): Result {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return work();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

function pricesOf(matches: Match[], facts: Facts, { budgets, charged }: Circumstances) {
  return matches.flatMap(({ rule }) =>
    rule.limit && !charged.includes(rule.name) ? [priceOf(rule, rule.limit, facts, budgets)] : [],
  );
}

/** The shortest that any rule gives. One that reads claims can shorten the default, but not replace it. */
function expiryOf(matches: Match[]): number {
  const replacesDefault = matches.some(({ rule }) => rule.expiresIn !== null && !rule.readsClaims);
  return Math.min(...matches.flatMap(({ rule }) => rule.expiresIn ?? []), ...(replacesDefault ? [] : [DEFAULT_EXPIRY]));
}

function riskOf(matches: Match[], { envelope }: Facts, outcome: Outcome): Pick<Classification, "risk" | "riskFrom"> {
  const ruled = matches
    .flatMap(({ rule }) => rule.risk ?? (isReviewed(rule.outcome) ? "review" : []))
    .sort((a, b) => riskRank(b) - riskRank(a))[0];
  const claimed = envelope.risk_class;
  if (claimed && (!ruled || riskRank(claimed) > riskRank(ruled))) return { risk: claimed, riskFrom: "agent" };
  if (ruled) return { risk: ruled, riskFrom: "rule" };
  return { risk: outcome === "allow" ? "low" : "review", riskFrom: "default" };
}
