import { LRUCache } from "lru-cache";
import { RE2JS } from "re2js";
import type { Roster } from "../actor";
import { directFolderRule, foldersFrom } from "../files/folders";
import { ANY_EDITOR, names } from "../policy/quorum";
import type { Facts, Policy, Rule } from "../policy/rule";
import { plural } from "../text";
import { DEFAULT_SETTINGS, readSettings } from "./document";
import type { RuleSettings } from "./schema";
import type { TargetSettings } from "./target-schema";

const NO_CLAIMS = { risk_class: undefined, policy_decision: undefined, approval: undefined, actor: undefined };

export function compilePolicy(text: string, version: number): Policy {
  const settings = readSettings(text);
  const selectable = (settings.rules ?? [])
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .map((rule) => ({ rule: ruleFrom(rule), target: globs(rule.target), operation: globs(rule.operation) }));

  const rules = selectable.map((one) => one.rule);
  const folders = foldersFrom(settings.folders ?? {});
  selectable.push({ rule: directFolderRule(folders), target: globs(["files"]), operation: globs(undefined) });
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
    default: settings.default ?? "require_approval",
    groups: new Map(Object.entries(settings.groups ?? {})),
    rules,
    rulesFor,
    targets: new Map<string, TargetSettings>([
      ...Object.entries(settings.targets ?? {}),
      ["files", { kind: "files" }],
      ["inbox", { kind: "inbox", commit: settings.inbox?.commit ?? "auto" }],
    ]),
    capabilities: new Map(Object.entries(settings.capabilities ?? {})),
    sources: new Map(Object.entries(settings.sources ?? {})),
    folders,
    webhooks: new Map(Object.entries(settings.webhooks ?? {})),
    callbacks: settings.callbacks ?? [],
    slack: settings.slack?.secret ?? null,
  };
}

export const NO_RULES = compilePolicy(DEFAULT_SETTINGS, 0);

function globs(patterns: string[] | undefined): (value: string) => boolean {
  if (!patterns) return () => true;
  if (!patterns.some((pattern) => /[*?]/.test(pattern))) return (value) => patterns.includes(value);
  const sources = patterns.map((pattern) => RE2JS.quote(pattern).replaceAll("\\*", ".*").replaceAll("\\?", "."));
  const compiled = RE2JS.compile(sources.join("|"));
  return (value) => compiled.matches(value);
}

function ruleFrom(settings: RuleSettings): Rule {
  const { name, when, limit, escalate_after: escalation } = settings;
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
    limit: limit
      ? {
          per: limit.per,
          count: limit.count ?? null,
          sum: limit.sum && limit.max ? { max: limit.max, amount: limit.sum.evaluate } : null,
        }
      : null,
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
    const people = [...roster.members.keys()].filter((email) =>
      approvers.some((approver) => names(approver, email, { roster, policy })),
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
