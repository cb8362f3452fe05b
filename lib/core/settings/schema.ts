import Big from "big.js";
import { z } from "zod";
import { condition } from "../envelope/schema";
import { closedObject, duration, email, expecting, integerBetween, listOf, name, oneOf, text, word } from "../fields";
import { FOLDER_MODES } from "../files/folders";
import { anyPath } from "../files/path";
import { isNumber } from "../json/value";
import { LIMITS } from "../limits";
import { compileAmount, compileCondition, type Expression, problemIn } from "../policy/cel/compile";
import { OUTCOMES } from "../policy/outcome";
import { callbackSchema, slackSchema, webhookSchema } from "./outgoing-schema";
import { capabilitySchema, commitMode, mapOf, sourceSchema, targetSchema } from "./target-schema";

// Inside a rule, a key left blank is an error and never absent: a blank `when` or `limit` would allow everything.

function expression<Value>(compile: (source: string) => Expression<Value>) {
  return z
    .preprocess(
      (value) => (typeof value === "boolean" || typeof value === "number" ? String(value) : value),
      z.string(expecting("a CEL expression")),
    )
    .transform((source, context) => {
      try {
        return compile(source);
      } catch (error) {
        context.addIssue({
          code: "custom",
          message: `Not a usable expression: ${problemIn(error)}${/\s(and|or|not|=)\s/i.test(source) ? " Write &&, ||, ! and == for and, or, not and =." : ""}`,
        });
        return z.NEVER;
      }
    });
}

/** `a, b` is two values. Read as one name, it would make a deny rule that never matches. */
function oneOrMore<Item extends z.ZodType>(item: Item) {
  return z.preprocess(
    (value) => (typeof value === "string" ? value.split(",") : value),
    z.array(item, expecting("one value or a list")).min(1, "Must not be empty."),
  );
}

const groupName = word.regex(/^[^@:]+$/, "A group's name cannot hold @ or :.");

const approver = word.regex(
  /^(role:(editor|admin)|agent:[a-z0-9][a-z0-9._-]*|[^\s@:,]+@[^\s@:,]+|[^@:,]+)$/,
  "Must be a group, an email, role:editor, role:admin or agent:NAME.",
);

const limit = closedObject({
  count: integerBetween(0, 1_000_000_000).optional(),
  sum: expression(compileAmount).optional(),
  max: z
    .custom(isNumber, expecting("a number"))
    .transform((max) => new Big(String(max)))
    .refine((max) => max.gte(0), "Must not be negative.")
    .optional(),
  per: duration,
}).refine(
  ({ count, sum, max }) => (sum === undefined) === (max === undefined) && (count !== undefined || sum !== undefined),
  "A limit needs count, or sum and max.",
);

const rule = closedObject({
  name,
  target: oneOrMore(word).optional(),
  operation: oneOrMore(word).optional(),
  when: expression(compileCondition).optional(),
  outcome: oneOf(OUTCOMES),
  reason: text.trim().min(1, "Must not be empty.").max(500, "At most 500 characters.").optional(),
  risk: word.optional(),
  approvers: oneOrMore(approver).optional(),
  approvals: integerBetween(1, 20).optional(),
  independent: z.boolean(expecting("true or false")).optional(),
  expires_in: duration.optional(),
  escalate_after: closedObject({ time: duration, to: oneOrMore(approver) }).optional(),
  rechecks: listOf(closedObject({ condition, source: word.optional() }), LIMITS.rechecks).optional(),
  limit: limit.optional(),
  settle: z.boolean(expecting("true or false")).optional(),
});

export const settingsSchema = closedObject({
  default: oneOf(["require_approval", "deny"]).optional(),
  groups: z
    .record(
      groupName,
      z.preprocess(
        (value) => (typeof value === "string" ? value.split(",") : value),
        z.array(email, expecting("a list of emails")),
      ),
      expecting("groups, each with a list of emails"),
    )
    .nullish(),
  rules: listOf(rule, LIMITS.rules).nullish(),
  targets: mapOf(word, targetSchema).nullish(),
  capabilities: mapOf(
    word.regex(/^[a-z0-9][a-z0-9._-]{0,63}$/, "Use up to 64 letters, digits, dots, hyphens and underscores."),
    capabilitySchema,
  ).nullish(),
  sources: mapOf(word, sourceSchema).nullish(),
  folders: mapOf(anyPath, oneOf(FOLDER_MODES)).nullish(),
  inbox: closedObject({ commit: commitMode }).nullish(),
  webhooks: mapOf(word, webhookSchema).nullish(),
  callbacks: listOf(callbackSchema, 100).nullish(),
  slack: slackSchema.nullish(),
});

export type Settings = z.output<typeof settingsSchema>;
export type RuleSettings = z.output<typeof rule>;
