import type { JsonPath } from "../../core/json/leaves";
import type { Problem } from "../../core/settings/settings";
import { parseNamedQuery } from "../../core/targets/named-query";
import type { SqlCapability, StepSettings } from "./settings";
import { stepsOf } from "./settings";

/** The server fills these in a query, so no argument may take their names. */
const BOUND = ["tenant", "principal", "record_id"];

type Add = (message: string, ...path: JsonPath) => void;

const has = (object: object, name: string) => Object.hasOwn(object, name);
const isEmpty = (object: object) => Object.keys(object).length === 0;

/** What is wrong between a capability's fields, which are each well formed. */
export function capabilityProblems(capability: SqlCapability): Problem[] {
  const problems: Problem[] = [];
  const add: Add = (message, ...path) => problems.push({ path, message });
  const { steps, table, operation, where, rows, tenant_column, set, show, args } = capability;

  if (!steps && !table) add("Required, unless there are steps.", "table");
  if (!steps && !operation) add("Required: one of update, insert, delete.", "operation");
  for (const [name, value] of Object.entries(
    steps ? { table, operation, where, rows, tenant_column, set, show } : {},
  )) {
    if (value && !isEmpty(Object(value))) add("Beside steps, this belongs in each step.", name);
  }
  for (const name of Object.keys(args)) {
    if (BOUND.includes(name)) add(`${name} comes from the server, never from the caller.`, "args", name);
  }
  for (const [label, query] of Object.entries(capability.context))
    checkQuery(query, args, (message) => add(message, "context", label));

  for (const [index, step] of stepsOf(capability).entries()) {
    const addInStep: Add = (message, ...path) => add(message, ...(steps ? ["steps", index] : []), ...path);
    const earlier = steps?.slice(0, index) ?? [];
    if (step.name && earlier.some(({ name }) => name === step.name)) addInStep("Another step has this name.", "name");
    checkSelection(step, capability, addInStep);
    checkSet(step, earlier, capability, addInStep);
  }
  return problems;
}

function checkQuery(query: string, args: object, add: Add): void {
  const unknown = parseNamedQuery(query)?.names.find(
    (name) => !has(args, name) && name !== "tenant" && name !== "principal",
  );
  if (unknown) add(`No argument is named ${unknown}.`);
}

function checkSelection(
  { operation, where, rows, tenant_column: tenantColumn }: StepSettings,
  { args, late_args: late }: SqlCapability,
  add: Add,
): void {
  if (rows) checkQuery(rows, args, (message) => add(message, "rows"));
  if (rows && operation === "insert" && tenantColumn && !parseNamedQuery(rows)?.names.includes("tenant")) {
    add("It must select by :tenant, or it could copy another tenant's values.", "rows");
  }
  if (!isEmpty(where) && rows) add("The query in rows says which rows, so there is no where.", "where");
  if (!isEmpty(where) && operation === "insert") add("An insert has no where.", "where");
  if (isEmpty(where) && !rows && operation !== "insert") add("Say which rows it may change.", "where");

  for (const [column, { arg, binding }] of Object.entries(where)) {
    if (arg && !has(args, arg)) {
      add(has(late, arg) ? "A late argument cannot select rows." : `No argument is named ${arg}.`, "where", column);
    }
    if (arg && has(args, arg) && args[arg]?.endsWith("?")) {
      add("An optional argument cannot select rows: left out, it would select more.", "where", column);
    }
    if (binding && binding !== "tenant" && binding !== "principal")
      add("Only tenant and principal can select rows.", "where", column);
  }
}

function checkSet(
  step: StepSettings,
  earlier: StepSettings[],
  { args, late_args: late }: SqlCapability,
  add: Add,
): void {
  const { operation, set, rows, tenant_column: tenantColumn } = step;
  if (operation === "delete" && !isEmpty(set)) add("A delete has no set.", "set");
  if (operation !== "delete" && isEmpty(set) && !rows) add("Say which columns it sets.", "set");
  if (tenantColumn && has(set, tenantColumn))
    add("The tenant column comes from the key, and cannot be set.", "set", tenantColumn);

  for (const [column, source] of Object.entries(set)) {
    const amount = source.add ?? source.subtract;
    const { arg } = amount ?? source;
    if (arg && !has(args, arg) && !has(late, arg)) add(`No argument is named ${arg}.`, "set", column);
    if (amount && arg && has(late, arg))
      add("An amount must be known when it is approved, so it cannot be late.", "set", column);
    if (amount && operation !== "update") add("Only an update can add or subtract.", "set", column);

    const from = earlier.find(({ name }) => name === source.from?.step);
    if (source.from && (from?.operation !== "insert" || from.rows)) {
      add(`No earlier step named ${source.from.step} inserts one row.`, "set", column);
    }
  }
}
