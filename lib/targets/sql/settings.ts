import { z } from "zod";
import { closedObject, expecting, integerBetween, oneOf, text } from "../../core/fields";
import type { JsonPath } from "../../core/json/leaves";
import type { Json } from "../../core/json/value";
import { LIMITS } from "../../core/limits";
import {
  argumentName,
  capabilitySchema,
  mapOf,
  secretName,
  selectQuery,
  targetSchema,
} from "../../core/settings/fields";
import type { Problem } from "../../core/settings/settings";
import { parseNamedQuery } from "../../core/targets/named-query";

const identifier = text.trim().regex(/^(?!__proto__$)[^\0.]{1,64}$/, "Must be a column's name.");
const tableName = text.trim().regex(/^[^\0.]{1,64}(\.[^\0.]{1,64})?$/, "Must be a table's name, or schema.table.");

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
  binding: oneOf(["tenant", "principal", "title", "reason", "evidence", "now"]).optional(),
});

export const sqlSettings = targetSchema("sql", { secret: secretName });

export const sqlCapability = capabilitySchema("sql", {
  table: tableName,
  operation: oneOf(["update", "insert", "delete"]),
  where: mapOf(identifier, valueSource).default({}),
  tenant_column: identifier.optional(),
  set: mapOf(identifier, valueSource).default({}),
  show: z.array(identifier, expecting("a list of columns")).default([]),
  max_rows: integerBetween(1, LIMITS.changes).default(100),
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
export type ValueSource = z.output<typeof valueSource>;

/** The server fills these in a query, so no argument may take their names. */
const BOUND = ["tenant", "principal", "record_id"];

export function capabilityProblems(capability: SqlCapability): Problem[] {
  const { operation, args, late_args: late, where, set, tenant_column: tenantColumn } = capability;
  const problems: Problem[] = [];
  const add = (message: string, ...path: JsonPath) => problems.push({ path, message });
  const has = (object: object, name: string) => Object.hasOwn(object, name);
  const isEmpty = (object: object) => Object.keys(object).length === 0;

  if (isEmpty(where) !== (operation === "insert")) {
    add(operation === "insert" ? "An insert has no where." : "Say which rows it may change.", "where");
  }
  if (isEmpty(set) !== (operation === "delete")) {
    add(operation === "delete" ? "A delete has no set." : "Say which columns it sets.", "set");
  }
  if (tenantColumn && has(set, tenantColumn)) {
    add("The tenant column comes from the key, and cannot be set.", "set", tenantColumn);
  }
  for (const name of Object.keys(args)) {
    if (BOUND.includes(name)) add(`${name} comes from the server, never from the caller.`, "args", name);
  }
  for (const [column, { arg, binding }] of Object.entries(where)) {
    if (arg && !has(args, arg)) {
      add(has(late, arg) ? "A late argument cannot select rows." : `No argument is named ${arg}.`, "where", column);
    }
    if (arg && has(args, arg) && args[arg]?.endsWith("?")) {
      add("An optional argument cannot select rows: left out, it would select more.", "where", column);
    }
    if (binding && binding !== "tenant" && binding !== "principal") {
      add("Only tenant and principal can select rows.", "where", column);
    }
  }
  for (const [column, { arg }] of Object.entries(set)) {
    if (arg && !has(args, arg) && !has(late, arg)) add(`No argument is named ${arg}.`, "set", column);
  }
  for (const [label, query] of Object.entries(capability.context)) {
    const unknown = parseNamedQuery(query)?.names.find(
      (name) => !has(args, name) && name !== "tenant" && name !== "principal",
    );
    if (unknown) add(`No argument is named ${unknown}.`, "context", label);
  }
  return problems;
}
