import { type ASTNode, parse } from "@marcbachmann/cel-js";
import type { JsonPath } from "../../json/leaves";
import { pathText } from "../../json/leaves";
import { stringifyJson } from "../../json/stringify";
import type { Json } from "../../json/value";
import { fieldOf, isObject } from "../../json/value";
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

/** The values that a condition reads, each as JSON text, or null where the field is absent. */
export function inputsOf(source: string, facts: Facts): { path: string; value: string | null }[] {
  const inputs = pathsIn(parse(source).ast).map((path) => {
    const [variable = "", ...steps] = path;
    const value = steps.reduce<unknown>(
      (owner, step) =>
        Array.isArray(owner) ? owner[Number(step)] : isObject(owner) ? fieldOf(owner, String(step)) : undefined,
      VARIABLES[variable]?.read(facts),
    );
    return { path: pathText(path), value: value === undefined ? null : stringifyJson(value as Json) };
  });
  return [...new Map(inputs.map((input) => [input.path, input])).values()];
}

/** The parts of a condition that `&&` joins, each of which must hold. */
export function partsOf(source: string): string[] {
  const split = (node: ASTNode): ASTNode[] => (node.op === "&&" ? node.args.flatMap(split) : [node]);
  return split(parse(source).ast).map((node) => balanced(source.slice(node.start, node.end)));
}

/** A node's range leaves out the brackets round its first or last operand. */
function balanced(text: string): string {
  let [depth, lowest] = [0, 0];
  for (const [token] of text.matchAll(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[()]/g)) {
    depth += token === "(" ? 1 : token === ")" ? -1 : 0;
    lowest = Math.min(lowest, depth);
  }
  return `${"(".repeat(-lowest)}${text}${")".repeat(depth - lowest)}`;
}
