import { isSeq } from "yaml";
import { z } from "zod";
import { integerBetween, name, oneOf, optional, parseInput, text, word } from "../core/fields";
import type { JsonPath } from "../core/json/leaves";
import { OUTCOMES } from "../core/policy/outcome";
import { refuseField } from "../core/refusal";
import { COMPARISONS, type Comparison } from "../core/view/rule-form";
import { normaliseText, parseYaml, readSettings } from "./document";

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;
const IS_ORDERING = /^[<>]/;
const RESERVED_WORDS = ["in", "true", "false", "null"];

const ruleForm = z
  .object({
    text,
    name,
    outcome: oneOf(OUTCOMES),
    target: optional(word),
    operation: optional(word),
    field: optional(name),
    comparison: optional(z.enum(Object.keys(COMPARISONS) as Comparison[])),
    value: optional(text.trim()),
    reason: name,
    approvers: optional(word),
    approvals: optional(integerBetween(1, 20)),
    daily_limit: optional(integerBetween(1, 1_000_000_000)),
  })
  .superRefine((form, context) => {
    const need = (path: keyof typeof form, message: string) =>
      context.addIssue({ code: "custom", path: [path], message });
    if (form.outcome === "allow" && !form.target) need("target", "A rule that allows must name its target.");
    if (form.outcome === "allow" && !form.operation) need("operation", "A rule that allows must name its operation.");
    if (form.outcome === "escalate" && !form.approvers) need("approvers", "Say who must approve.");
    if (form.value && !form.field) need("field", "Say which field of the action to compare.");
    if (form.field && !pathIn(form.field)) need("field", "Write it as amount, customer.email or items[0].price.");
    if (!form.field || form.comparison === "missing") return;
    if (!form.value) need("value", "Enter a value to compare with.");
    else if (IS_ORDERING.test(form.comparison ?? "") && !NUMBER.test(form.value)) {
      need("value", "Enter a number, with a point for decimals and no separators or currency, as in 2500.");
    }
  });

/** Quotes round a value only say that it is text. */
function textLiteral(value: string): string {
  return JSON.stringify(value.replace(/^["“](.*)["”]$/s, "$1"));
}

function literalFor(value: string): string {
  return NUMBER.test(value) || value === "true" || value === "false" ? value : textLiteral(value);
}

const STEP = /\[(\d{1,9})\]|\[("(?:\\.|[^"\\])*")\]|(?:^|\.)([^.[\]]+)/gy;

/** Reads `items[0].price` or `tags["a.b"]`, as the card writes them. Undefined for anything else. */
function pathIn(field: string): JsonPath | undefined {
  const spelt = field.replace(/^action(\.|(?=\[))/, "");
  const steps = [...spelt.matchAll(STEP)];
  if (steps.length === 0 || steps.map(([step]) => step).join("") !== spelt) return undefined;
  return steps.map(([, index, quoted, name = ""]) =>
    index ? Number(index) : quoted ? quoted.slice(1, -1).replace(/\\(.)/g, "$1") : name,
  );
}

/** A field of an object, as CEL spells it. */
export function memberOf(subject: string, key: string | number): string {
  if (typeof key === "number") return `${subject}[${key}]`;
  return /^[A-Za-z_]\w*$/.test(key) && !RESERVED_WORDS.includes(key)
    ? `${subject}.${key}`
    : `${subject}[${JSON.stringify(key)}]`;
}

function actionField(keys: JsonPath): string {
  return keys.reduce<string>(memberOf, "action");
}

function conditionFor({
  field,
  comparison = "==",
  value = "",
  outcome,
}: z.output<typeof ruleForm>): string | undefined {
  if (!field) return undefined;
  const keys = pathIn(field) ?? [];
  const subject = actionField(keys);

  switch (comparison) {
    case "missing": {
      const [owner, last] = [actionField(keys.slice(0, -1)), keys.at(-1) ?? ""];
      if (typeof last === "number") return `size(${owner}) <= ${last}`;
      // Unlike `in`, has() has no answer for a list, but it takes only a plain name.
      if (!subject.endsWith("]")) return `!has(${subject})`;
      if (outcome === "allow" && keys.length > 1) {
        throw refuseField(
          "field",
          `This would also allow ${owner} as a list. Compare a field that must be there instead.`,
        );
      }
      return `!(${JSON.stringify(last)} in ${owner})`;
    }
    case "contains":
    case "endsWith":
      return `${subject}.${comparison}(${textLiteral(value)})`;
    default: {
      // "At most 25" is never meant to let minus a million through.
      const floor = outcome === "allow" && comparison.startsWith("<") && Number(value) > 0 ? `${subject} >= 0 && ` : "";
      return `${floor}${subject} ${comparison} ${literalFor(value)}`;
    }
  }
}

/** A settings document with a form's rule in it. */
export function addRule(input: unknown): string {
  const form = parseInput(ruleForm, input);
  return withRule(form.text, {
    name: form.name,
    target: form.target,
    operation: form.operation,
    when: conditionFor(form),
    outcome: form.outcome,
    reason: form.reason,
    approvers: form.approvers?.split(/\s*[,;]\s*/).filter(Boolean),
    approvals: form.approvals === 1 ? undefined : form.approvals,
    limit: form.daily_limit && { count: form.daily_limit, per: "1d" },
  });
}

/** Writes a rule into a settings document, keeping its comments. Nothing is saved. */
export function withRule(settings: string, fields: object): string {
  const { document } = parseYaml(normaliseText(settings));
  const rule = document.createNode(fields);

  const rules = document.get("rules", true);
  if (isSeq(rules) && rules.items.length > 0) rules.add(rule);
  else document.set("rules", document.createNode([rule]));
  const drafted = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  readSettings(drafted);
  return drafted;
}
