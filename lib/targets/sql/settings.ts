import { z } from "zod";
import { closedObject, expecting, integerBetween, oneOf, text } from "../../core/fields";
import type { Json } from "../../core/json/value";
import { isNumber } from "../../core/json/value";
import { LIMITS } from "../../core/limits";
import {
  argumentName,
  capabilitySchema,
  mapOf,
  secretName,
  selectQuery,
  targetSchema,
} from "../../core/settings/fields";
import { NUMBER } from "./values";

const identifier = text.trim().regex(/^(?!__proto__$)[^\0.]{1,64}$/, "Must be a column's name.");
const tableName = text.trim().regex(/^[^\0.]{1,64}(\.[^\0.]{1,64})?$/, "Must be a table's name, or schema.table.");
const shownColumn = text
  .trim()
  .regex(/^([^\0.]{1,64}\.){0,2}(?!__proto__$)[^\0.]{1,64}$/, "Must be a column's name, or table.column.");
const columnPath = text
  .trim()
  .regex(/^([^\0.]{1,64}\.){1,2}[^\0.]{1,64}$/, "Must be table.column, or *.column for every table.");

const MOST_STEPS = 20;

function exactlyOne<Shape extends z.ZodRawShape>(shape: Shape) {
  return closedObject(shape).refine(
    (fields) => Object.keys(fields).length === 1,
    `Needs exactly one of ${Object.keys(shape).join(", ")}.`,
  );
}

const fixedValue = z.custom<Json>().optional();
const sources = {
  arg: argumentName.optional(),
  value: fixedValue,
  binding: oneOf(["tenant", "principal", "title", "reason", "evidence", "now"]).optional(),
};
const valueSource = exactlyOne(sources);
const amountSource = exactlyOne({ arg: sources.arg, value: sources.value }).transform((source): ValueSource => source);
const bound = z
  .custom<Json>((value) => isNumber(value) && NUMBER.test(String(value)), expecting("a number"))
  .transform(String);

const earlierValue = text
  .trim()
  .regex(/^[A-Za-z]\w*\.[^\0.]{1,64}$/, "Must be an earlier step's name and one of its columns, as in refund.id.")
  .transform((path) => ({ step: path.slice(0, path.indexOf(".")), column: path.slice(path.indexOf(".") + 1) }));

const setSource = closedObject({
  ...sources,
  from: earlierValue.optional(),
  add: amountSource.optional(),
  subtract: amountSource.optional(),
  min: bound.optional(),
  max: bound.optional(),
})
  .refine(
    ({ min: _min, max: _max, ...rest }) => Object.keys(rest).length === 1,
    "Needs exactly one of arg, value, binding, from, add, subtract.",
  )
  .refine(
    ({ add, subtract, min, max }) => add || subtract || (min ?? max) === undefined,
    "min and max go with add or subtract.",
  );

const stepFields = {
  table: tableName,
  operation: oneOf(["update", "insert", "delete"]),
  where: mapOf(identifier, valueSource).default({}),
  rows: selectQuery.optional(),
  tenant_column: identifier.optional(),
  set: mapOf(identifier, setSource).default({}),
  show: z.array(shownColumn, expecting("a list of columns")).default([]),
  max_rows: integerBetween(1, LIMITS.changes).default(100),
};
const step = closedObject({ name: argumentName.optional(), ...stepFields });

export const sqlSettings = targetSchema("sql", {
  secret: secretName,
  ignore: z.array(columnPath, expecting("a list of columns")).optional(),
});

export const sqlCapability = capabilitySchema("sql", {
  ...stepFields,
  table: stepFields.table.optional(),
  operation: stepFields.operation.optional(),
  steps: z
    .array(step, expecting("a list of steps"))
    .min(1, "Needs a step.")
    .max(MOST_STEPS, `At most ${MOST_STEPS} steps.`)
    .optional(),
  audit_table: tableName.default("countersign_receipts"),
  context: mapOf(text, selectQuery).default({}),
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

export type SqlSettings = z.output<typeof sqlSettings>;
export type SqlCapability = z.output<typeof sqlCapability>;
export type StepSettings = z.output<typeof step>;
export type ValueSource = z.output<typeof valueSource>;

/** A capability with `table` is a single step. */
export function stepsOf({
  steps,
  table,
  operation,
  where,
  rows,
  tenant_column,
  set,
  show,
  max_rows,
}: SqlCapability): StepSettings[] {
  return steps ?? (table && operation ? [{ table, operation, where, rows, tenant_column, set, show, max_rows }] : []);
}
