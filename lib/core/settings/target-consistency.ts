import type { JsonPath } from "../json/leaves";
import { PLACEHOLDER } from "../targets/arguments";
import { PLAN_TARGET } from "../targets/staging";
import type { Problem } from "./consistency";
import type { Settings } from "./schema";
import type { Capability } from "./target-schema";

/** The server fills these in a query, so no argument may take their names. */
const BOUND = ["tenant", "principal", "record_id"];

export function targetProblems({ targets, capabilities, sources }: Settings): Problem[] {
  const unknownTarget = (target: string): Problem[] =>
    targets?.[target]?.kind === "sql"
      ? []
      : [{ path: ["target"], message: `No target is named ${target}, of kind sql. Add it under targets.` }];
  const under = (prefix: JsonPath, problems: Problem[]) =>
    problems.map(({ path, message }) => ({ path: [...prefix, ...path], message }));
  return [
    ...Object.entries(capabilities ?? {}).flatMap(([name, one]) =>
      under(["capabilities", name], [...unknownTarget(one.target), ...problemsOf(one)]),
    ),
    ...Object.entries(sources ?? {}).flatMap(([name, one]) =>
      one.kind === "sql" ? under(["sources", name], unknownTarget(one.target)) : [],
    ),
    ...Object.keys(targets ?? {})
      .filter((name) => ["files", "inbox", PLAN_TARGET].includes(name))
      .map((name) => ({ path: ["targets", name], message: "This is the name of a built-in target. Choose another." })),
  ];
}

function problemsOf(capability: Capability): Problem[] {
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
    if (has(late, name)) add("This is a late argument too.", "args", name);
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
  for (const [, name = ""] of capability.summary?.matchAll(PLACEHOLDER) ?? []) {
    if (!has(args, name)) add(`No argument is named ${name}.`, "summary");
  }
  for (const [label, { names }] of Object.entries(capability.context)) {
    const unknown = names.find((name) => !has(args, name) && name !== "tenant" && name !== "principal");
    if (unknown) add(`No argument is named ${unknown}.`, "context", label);
  }
  return problems;
}
