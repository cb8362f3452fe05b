import { z } from "zod";
import { closedObject, duration, expecting, httpUrl, integerBetween, oneOf, text, word } from "../fields";
import type { Json } from "../json/value";
import { isObject } from "../json/value";
import { LIMITS } from "../limits";
import { ARGUMENT_TYPE } from "../targets/arguments";
import { parseNamedQuery } from "../targets/named-query";
import { MINUTE, SECOND } from "../time";

const BINDINGS = ["tenant", "principal", "title", "reason", "evidence", "now"] as const;

export const secretName = text
  .trim()
  .regex(
    /^[A-Za-z_]\w{0,99}$/,
    'Must be a secret\'s name, such as BILLING_URL. Its value is set with "countersign secret set".',
  );

const identifier = text.trim().regex(/^(?!__proto__$)[^\0.]{1,64}$/, "Must be a column's name.");
const tableName = text.trim().regex(/^[^\0.]{1,64}(\.[^\0.]{1,64})?$/, "Must be a table's name, or schema.table.");
const argumentName = text.regex(/^[A-Za-z]\w*$/, "Use letters, digits and underscores.");

export function mapOf<Key extends z.ZodType<string>, Value extends z.ZodType>(key: Key, value: Value) {
  return z.record(key, value, expecting("names, each with its settings"));
}

function exactlyOne<Shape extends z.ZodRawShape>(shape: Shape) {
  return closedObject(shape).refine(
    (fields) => Object.keys(fields).length === 1,
    `Needs exactly one of ${Object.keys(shape).join(", ")}.`,
  );
}

const fixedValue = z.custom<Json>().optional();
const valueSource = exactlyOne({
  arg: argumentName.optional(),
  value: fixedValue,
  binding: oneOf(BINDINGS).optional(),
});
const argumentTypes = mapOf(
  argumentName,
  word.regex(ARGUMENT_TYPE, "Must be string, integer, number or boolean; add [] for a list and ? if it is optional."),
);

const query = text.transform((source, context) => {
  const parsed = parseNamedQuery(source);
  if (!parsed) context.addIssue({ code: "custom", message: "Must be one SELECT statement." });
  return parsed ?? z.NEVER;
});

/** An object whose `kind` says which other fields it has. */
function byKind<const Kinds extends Record<string, z.ZodType>>(kinds: Kinds) {
  const names = Object.keys(kinds).join(" or ");
  return z.unknown().transform((value, context): z.output<Kinds[keyof Kinds]> => {
    const kind = isObject(value) ? String(value.kind).trim().toLowerCase() : "";
    const parsed = Object.hasOwn(kinds, kind) ? kinds[kind]?.safeParse(value) : undefined;
    if (parsed?.success) return parsed.data as z.output<Kinds[keyof Kinds]>;
    for (const { path, message } of parsed?.error.issues ?? [{ path: ["kind"], message: `Must be ${names}.` }]) {
      context.addIssue({ code: "custom", path, message });
    }
    return z.NEVER;
  });
}

export const commitMode = oneOf(["auto", "manual"]).default("auto");
const timeout = duration.refine((length) => length <= 2 * MINUTE, "At most 2m.");
const endpoint = { kind: oneOf(["http"]), url: httpUrl, secret: secretName };

export const targetSchema = byKind({
  sql: closedObject({ kind: oneOf(["sql"]), secret: secretName }),
  http: closedObject({
    ...endpoint,
    idempotent: z.boolean(expecting("true or false")).default(false),
    commit: commitMode,
    timeout: timeout.default(30 * SECOND),
    lease: duration.default(5 * MINUTE),
  }),
});

export const sourceSchema = byKind({
  sql: closedObject({ kind: oneOf(["sql"]), target: word, conditions: mapOf(text, query) }),
  http: closedObject({ ...endpoint, timeout: timeout.default(5 * SECOND) }),
});

export const capabilitySchema = closedObject({
  target: word,
  description: text.optional(),
  summary: text.optional(),
  args: argumentTypes.default({}),
  late_args: argumentTypes.default({}),
  table: tableName,
  operation: oneOf(["update", "insert", "delete"]),
  where: mapOf(identifier, valueSource).default({}),
  tenant_column: identifier.optional(),
  set: mapOf(identifier, valueSource).default({}),
  show: z.array(identifier, expecting("a list of columns")).default([]),
  max_rows: integerBetween(1, LIMITS.changes).default(100),
  audit_table: tableName.default("countersign_receipts"),
  context: mapOf(text, query).default({}),
  agents: z.array(word, expecting("a list of agents")).optional(),
  commit: commitMode,
  completion_tool: word
    .regex(/^[a-z][\w-]{0,63}$/, "Use up to 64 letters, digits, hyphens and underscores.")
    .optional(),
  returns: mapOf(
    argumentName,
    exactlyOne({
      value: fixedValue,
      rows: oneOf(["count"]).optional(),
      each: identifier.optional(),
      column: identifier.optional(),
    }),
  ).optional(),
});

export type TargetSettings =
  z.output<typeof targetSchema> | { kind: "files" } | { kind: "inbox"; commit: z.output<typeof commitMode> };
export type SettingsOf<Kind extends TargetSettings["kind"]> = Extract<TargetSettings, { kind: Kind }>;
export type SourceSettings = z.output<typeof sourceSchema>;
export type Capability = z.output<typeof capabilitySchema>;
export type ValueSource = z.output<typeof valueSource>;
