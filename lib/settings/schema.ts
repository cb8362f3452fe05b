import Big from "big.js";
import { z } from "zod";
import { condition } from "../core/envelope/schema";
import { eventPattern } from "../core/event-pattern";
import {
  closedObject,
  duration,
  email,
  expecting,
  httpUrl,
  integerBetween,
  listOf,
  name,
  oneOf,
  text,
  word,
} from "../core/fields";
import { FOLDER_MODES } from "../core/files/folders";
import { anyPath } from "../core/files/path";
import type { Json } from "../core/json/value";
import { isNumber, isObject } from "../core/json/value";
import { LIMITS } from "../core/limits";
import { compileAmount, compileCondition, problemIn } from "../core/policy/cel/compile";
import { OUTCOMES } from "../core/policy/outcome";
import { commitMode, mapOf, secretName } from "../core/settings/fields";
import type { Settings } from "../core/settings/settings";
import { NO_SETTINGS } from "../core/settings/settings";
import { targetFields } from "./target-schema";

// Inside a rule, a key left blank is an error and never absent: a blank `when` or `limit` would allow everything.

function expression(compile: (source: string) => unknown) {
  return z
    .preprocess(
      (value) => (typeof value === "boolean" || typeof value === "number" ? String(value) : value),
      z.string(expecting("a CEL expression")),
    )
    .transform((source, context) => {
      try {
        compile(source);
        return source;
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
    .transform(String)
    .refine((max) => new Big(max).gte(0), "Must not be negative.")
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

const groups = z.record(
  groupName,
  z.preprocess(
    (value) => (typeof value === "string" ? value.split(",") : value),
    z.array(email, expecting("a list of emails")),
  ),
  expecting("groups, each with a list of emails"),
);

const webhook = closedObject({
  url: httpUrl,
  secret: secretName,
  events: z.array(eventPattern, expecting('a list of event types, such as ["proposal.*"]')).optional(),
});

/** A section whose key stands alone on its line is an empty one. */
function section<Name extends keyof Settings>(name: Name, schema: z.ZodType<Settings[Name]>) {
  return schema.nullish().transform((value) => value ?? NO_SETTINGS[name]);
}

/** What a new settings document must look like. Stored settings are never read with it. */
export function settingsSchemaFor(document: Json): z.ZodType<Settings> {
  const { targets, capabilities, sources } = targetFields(isObject(document) ? document.targets : undefined);
  return closedObject({
    default: oneOf(["require_approval", "deny"]).default(NO_SETTINGS.default),
    groups: section("groups", groups),
    rules: section("rules", listOf(rule, LIMITS.rules)),
    targets: section("targets", targets),
    capabilities: section("capabilities", capabilities),
    sources: section("sources", sources),
    folders: section("folders", mapOf(anyPath, oneOf(FOLDER_MODES))),
    inbox: section("inbox", closedObject({ commit: commitMode })),
    webhooks: section("webhooks", mapOf(word, webhook)),
    callbacks: section("callbacks", listOf(closedObject({ prefix: httpUrl, secret: secretName }), 100)),
    slack: section("slack", closedObject({ secret: secretName })),
  });
}
