import { parse } from "@marcbachmann/cel-js";
import type { JsonPath } from "../../json/leaves";
import { pathText } from "../../json/leaves";
import { stringifyJson } from "../../json/stringify";
import type { Json } from "../../json/value";
import { fieldOf, isObject } from "../../json/value";
import { shorten } from "../../text";
import type { Facts } from "../rule";
import { VARIABLES } from "./variables";

type Node = { op: string; args: unknown };

const isNode = (value: unknown): value is Node => typeof value === "object" && value !== null && "op" in value;

/** `action.order["id"]` as a path, if it is a plain chain from a variable. */
function pathOf({ op, args }: Node): JsonPath | undefined {
  if (op === "id") return Object.hasOwn(VARIABLES, String(args)) ? [String(args)] : undefined;
  const [owner, key] = Array.isArray(args) ? args : [];
  const step = op === "." ? key : op === "[]" && isNode(key) && key.op === "value" ? key.args : undefined;
  const path = step !== undefined && isNode(owner) ? pathOf(owner) : undefined;
  return path && [...path, typeof step === "bigint" ? Number(step) : String(step)];
}

function pathsIn(part: unknown): JsonPath[] {
  if (Array.isArray(part)) return part.flatMap(pathsIn);
  if (!isNode(part)) return [];
  const path = pathOf(part);
  return path ? [path] : pathsIn(part.args);
}

/** The values that a condition reads, each as short JSON text, or null where the field is absent. */
export function inputsOf(source: string, facts: Facts): { path: string; value: string | null }[] {
  const inputs = pathsIn(parse(source).ast).map((path) => {
    const [variable = "", ...steps] = path;
    const value = steps.reduce<unknown>(
      (owner, step) =>
        Array.isArray(owner) ? owner[Number(step)] : isObject(owner) ? fieldOf(owner, String(step)) : undefined,
      VARIABLES[variable]?.read(facts),
    );
    return { path: pathText(path), value: value === undefined ? null : shorten(stringifyJson(value as Json), 300) };
  });
  return [...new Map(inputs.map((input) => [input.path, input])).values()];
}
