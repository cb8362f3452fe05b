import type { JsonPath } from "../core/json/leaves";
import { LIMITS } from "../core/limits";
import { compileAmount, compileCondition } from "../core/policy/cel/compile";
import type { Problem, RuleSettings, Settings } from "../core/settings/settings";

const REVIEW_ONLY = ["approvers", "approvals", "independent", "escalate_after"] as const;

/** What is wrong between fields that are each well formed. A field that would be ignored is wrong too. */
export function inconsistencies({ rules, groups }: Settings): Problem[] {
  const names = new Set<string>();
  const problems = rules.flatMap((rule, index) => {
    const found = problemsOf(rule, new Set(Object.keys(groups)));
    if (names.has(rule.name.toLowerCase())) found.push({ path: ["name"], message: "Another rule has this name." });
    names.add(rule.name.toLowerCase());
    return found.map(({ path, message }) => ({ path: ["rules", index, ...path], message }));
  });
  const conditions = new Set(rules.flatMap((rule) => rule.rechecks ?? []).map((check) => check.condition));
  if (conditions.size > LIMITS.rechecks) {
    problems.push({ path: ["rules"], message: `Rules may add at most ${LIMITS.rechecks} different re-checks.` });
  }
  return problems;
}

function problemsOf(rule: RuleSettings, groups: Set<string>): Problem[] {
  const problems: Problem[] = [];
  const add = (message: string, ...path: JsonPath) => problems.push({ path, message });

  if (rule.outcome === "allow") {
    for (const field of ["target", "operation"] as const) {
      if (!rule[field]) add(`An allow rule must name its ${field}.`, field);
    }
    const claims = "An allow rule cannot read claimed: an agent's claims may only tighten.";
    if (rule.when && compileCondition(rule.when).variables.includes("claimed")) add(claims, "when");
    if (rule.limit?.sum && compileAmount(rule.limit.sum).variables.includes("claimed")) add(claims, "limit", "sum");
  } else {
    if (rule.limit) add("Only an allow rule has a limit.", "limit");
    if (rule.settle) add("Only an allow rule settles.", "settle");
  }

  if (rule.outcome === "escalate" && !rule.approvers) add("An escalate rule must name its approvers.", "approvers");
  if (rule.outcome !== "escalate" && rule.outcome !== "require_approval") {
    for (const field of REVIEW_ONLY) {
      if (rule[field] !== undefined) add(`Only a require_approval or escalate rule has ${field}.`, field);
    }
  }

  const checkGroups = (approvers: string[] = [], ...path: JsonPath) => {
    for (const [index, approver] of approvers.entries()) {
      if (!/[@:]/.test(approver) && !groups.has(approver)) {
        add(`No group is named ${approver}. Add it under groups.`, ...path, index);
      }
    }
  };
  checkGroups(rule.approvers, "approvers");
  checkGroups(rule.escalate_after?.to, "escalate_after", "to");
  return problems;
}
