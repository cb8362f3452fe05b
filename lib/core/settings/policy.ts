import Big from "big.js";
import { LRUCache } from "lru-cache";
import { RE2JS } from "re2js";
import type { Roster } from "../actor";
import { typesNamed } from "../event-pattern";
import { foldersFrom } from "../files/folders";
import type { Expression } from "../policy/cel/compile";
import { compileAmount, compileCondition, problemIn } from "../policy/cel/compile";
import { directFolderRule } from "../policy/direct-folder";
import { ANY_EDITOR, names } from "../policy/quorum";
import type { Facts, Limit, Policy, Rule } from "../policy/rule";
import { FILES_TARGET, INBOX_TARGET } from "../targets/staging";
import { plural } from "../text";
import type { RuleSettings, Settings } from "./settings";
import { NO_SETTINGS } from "./settings";

const NO_CLAIMS = { risk_class: undefined, policy_decision: undefined, approval: undefined, actor: undefined };

export function compilePolicy(settings: Settings, version: number): Policy {
  const selectable = settings.rules
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .map((rule) => ({ rule: ruleFrom(rule), target: globs(rule.target), operation: globs(rule.operation) }));

  const rules = selectable.map((one) => one.rule);
  const folders = foldersFrom(settings.folders);
  selectable.push({ rule: directFolderRule(folders), target: globs([FILES_TARGET]), operation: globs(undefined) });
  const selections = new LRUCache<string, Rule[]>({ max: 1_000 });
  function rulesFor({ name, operation }: { name: string; operation: string }): Rule[] {
    const key = `${name}\n${operation}`;
    let selected = selections.get(key);
    if (!selected) {
      selected = selectable.filter((one) => one.target(name) && one.operation(operation)).map((one) => one.rule);
      selections.set(key, selected);
    }
    return selected;
  }

  return {
    version,
    isUnreadable: false,
    default: settings.default,
    groups: new Map(Object.entries(settings.groups)),
    rules,
    rulesFor,
    targets: new Map([
      ...Object.entries(settings.targets),
      [FILES_TARGET, { kind: FILES_TARGET }],
      [INBOX_TARGET, { kind: INBOX_TARGET, ...settings.inbox }],
    ]),
    capabilities: new Map(Object.entries(settings.capabilities)),
    sources: new Map(Object.entries(settings.sources)),
    folders,
    webhooks: new Map(
      Object.entries(settings.webhooks).map(([name, webhook]) => [
        name,
        { ...webhook, events: webhook.events?.flatMap(typesNamed) },
      ]),
    ),
    callbacks: settings.callbacks,
    slack: settings.slack?.secret ?? null,
  };
}

export const NO_RULES = compilePolicy(NO_SETTINGS, 0);

function globs(patterns: string[] | undefined): (value: string) => boolean {
  if (!patterns) return () => true;
  if (!patterns.some((pattern) => /[*?]/.test(pattern))) return (value) => patterns.includes(value);
  const sources = patterns.map((pattern) => RE2JS.quote(pattern).replaceAll("\\*", ".*").replaceAll("\\?", "."));
  const compiled = RE2JS.compile(sources.join("|"));
  return (value) => compiled.matches(value);
}

/** A stored expression that today's compiler refuses cannot be evaluated, which never allows. */
export function compileStored<Value>(
  compile: (source: string) => Expression<Value>,
  source: string,
): Expression<Value> {
  try {
    return compile(source);
  } catch (error) {
    const unevaluable = { error: problemIn(error) };
    return { source, variables: [], evaluate: () => unevaluable };
  }
}

function limitFrom({ per, count, sum, max }: NonNullable<RuleSettings["limit"]>): Limit {
  return {
    per,
    count: count ?? null,
    sum: sum && max ? { max: new Big(max), amount: compileStored(compileAmount, sum).evaluate } : null,
  };
}

function ruleFrom(settings: RuleSettings): Rule {
  const { name, limit, escalate_after: escalation } = settings;
  const when = settings.when === undefined ? undefined : compileStored(compileCondition, settings.when);
  const readsClaims = when?.variables.includes("claimed") ?? false;
  const holds = when?.evaluate ?? (() => true);
  // What would match with no claims matches with any, so a claim cannot talk a proposal out of a rule.
  const holdsWithoutClaims = (facts: Facts) => holds({ ...facts, envelope: { ...facts.envelope, ...NO_CLAIMS } });

  return {
    name,
    outcome: settings.outcome,
    reason: settings.reason ?? `Rule ${name} matches.`,
    when: when?.source ?? null,
    readsClaims,
    settles: settings.settle ?? false,
    matches: readsClaims ? (facts) => strictest(holds(facts), holdsWithoutClaims(facts)) : holds,
    risk: settings.risk ?? null,
    approvers: settings.approvers ?? [ANY_EDITOR],
    approvals: settings.approvals ?? 1,
    independent: settings.independent ?? false,
    expiresIn: settings.expires_in ?? null,
    escalation: escalation ? { after: escalation.time, to: escalation.to } : null,
    rechecks: (settings.rechecks ?? []).map(({ condition, source }) => ({ condition, source: source ?? null })),
    limit: limit ? limitFrom(limit) : null,
  };
}

type Answer = ReturnType<Rule["matches"]>;

function strictest(one: Answer, other: Answer): Answer {
  return one === true || other === true ? true : one || other;
}

/** Rules that nobody here today could satisfy. They are no error, because the people may be yet to join. */
export function unmeetableRules(policy: Policy, roster: Roster): string[] {
  return policy.rules.flatMap(({ name, outcome, approvers, approvals }) => {
    if (outcome !== "require_approval" && outcome !== "escalate") return [];
    const people = [...roster.members].filter(([email, role]) =>
      approvers.some((approver) => names(approver, email, role, policy)),
    );
    const agents = [...roster.agents].filter(
      ([agent, { scopes }]) => scopes.includes("review") && approvers.includes(`agent:${agent}`),
    );
    const able = people.length + agents.length;
    return able < approvals
      ? [`Rule ${name} needs ${plural(approvals, "approval")}, but ${able} of its approvers can decide here today.`]
      : [];
  });
}
