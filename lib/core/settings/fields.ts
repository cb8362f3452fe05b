import { z } from "zod";
import { closedObject, duration, expecting, oneOf, text, word } from "../fields";
import { ARGUMENT_TYPE } from "../targets/arguments";
import { parseNamedQuery } from "../targets/named-query";
import { MINUTE } from "../time";

// The parts of a settings document that every kind of target builds its own schema from.

export const secretName = text
  .trim()
  .regex(
    /^[A-Za-z_]\w{0,99}$/,
    'Must be a secret\'s name, such as BILLING_URL. Its value is set with "countersign secret set".',
  );

export function mapOf<Key extends z.ZodType<string>, Value extends z.ZodType>(key: Key, value: Value) {
  return z.record(key, value, expecting("names, each with its settings"));
}

export const commitMode = oneOf(["auto", "manual"]).default("auto");

export const timeout = duration.refine((length) => length <= 2 * MINUTE, "At most 2m.");

export const selectQuery = text.refine((source) => parseNamedQuery(source), "Must be one SELECT statement.");

export const argumentName = text.regex(/^[A-Za-z]\w*$/, "Use letters, digits and underscores.");

const argumentTypes = mapOf(
  argumentName,
  word.regex(ARGUMENT_TYPE, "Must be string, integer, number or boolean; add [] for a list and ? if it is optional."),
);

/** The schema of one kind's targets, from the fields that it takes beside `kind`. */
export function targetSchema<const Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) {
  return closedObject({ kind: oneOf([kind]), ...shape });
}

/** The schema of one kind's capabilities, from the fields that it takes beside those that all have. */
export function capabilitySchema<const Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) {
  return closedObject({
    target: word,
    description: text.optional(),
    summary: text.optional(),
    args: argumentTypes.default({}),
    late_args: argumentTypes.default({}),
    agents: z.array(word, expecting("a list of agents")).optional(),
    commit: commitMode,
    completion_tool: word
      .regex(/^[a-z][\w-]{0,63}$/, "Use up to 64 letters, digits, hyphens and underscores.")
      .optional(),
    ...shape,
  }).transform((fields) => ({ kind, ...fields }));
}
