import type { ASTNode } from "@marcbachmann/cel-js";
import { RE2JS } from "re2js";
import { parseNumeric } from "./numbers";
import { VARIABLES } from "./variables";

const LOOPS = ["all", "exists", "exists_one", "map", "filter"];
/** Each takes time in proportion to its input. */
const METHODS = ["contains", "startsWith", "endsWith", "size"];
/** So do these, but the library's own differ from the specification. */
const OWN_METHODS = ["lowerAscii", "upperAscii", "trim", "split", "substring"];
const FUNCTIONS: Record<string, string> = {
  size: "size",
  timestamp: "_timestamp",
  dyn: "dyn",
  int: "_int",
  double: "_number",
  string: "_text",
};
const COMPARISONS = { "<": "_less", "<=": "_atMost", ">": "_greater", ">=": "_atLeast" };

function isRecordId(node: ASTNode): boolean {
  return node.op === "." && node.args[1] === "id" && node.args[0].op === "id" && node.args[0].args === "record";
}

function rootOf(node: ASTNode): string | undefined {
  if (node.op === "id") return node.args;
  return node.op === "." || node.op === "[]" ? rootOf(node.args[0]) : undefined;
}

/**
 * Prints an expression with its operators turned into calls of ours, which are exact, strict about
 * kinds and metered. It throws on anything whose cost an agent could make more than linear.
 */
export class Rewriter {
  readonly variables = new Set<string>();
  /** Decimals and patterns, prepared once and passed by position. */
  readonly constants: unknown[] = [];
  private loopVariable: string | undefined;

  print(node: ASTNode): string {
    const root = rootOf(node);
    // A loop reads these again on every turn, so each read is paid for.
    const isRepeated = this.loopVariable !== undefined && root !== undefined && root !== this.loopVariable;
    return isRepeated ? `_metered(${this.plain(node)})` : this.plain(node);
  }

  private plain(node: ASTNode): string {
    switch (node.op) {
      case "value":
        return this.literal(node.args, node.input.slice(node.start, node.end));
      case "id":
        if (node.args === this.loopVariable) return node.args;
        if (!Object.hasOwn(VARIABLES, node.args)) {
          throw new Error(`Unknown variable: ${node.args}. A field of the action is written action.${node.args}`);
        }
        this.variables.add(node.args);
        return node.args;
      case ".":
        return `${this.plain(node.args[0])}.${node.args[1]}`;
      case "[]":
        return `${this.plain(node.args[0])}[${this.print(node.args[1])}]`;
      case "list":
        return `[${this.list(node.args)}]`;
      case "map":
        return `_map([${this.list(node.args.flat())}])`;
      case "?:":
        return `(${this.print(node.args[0])} ? dyn(${this.print(node.args[1])}) : dyn(${this.print(node.args[2])}))`;
      case "&&":
      case "||":
        return `(${this.print(node.args[0])} ${node.op} ${this.print(node.args[1])})`;
      case "!_":
        return `(!${this.print(node.args)})`;
      case "-_":
        return `_combine(0, "-", ${this.print(node.args)})`;
      case "==":
        return `_equals(${this.operands(node.args)})`;
      case "!=":
        return `(!_equals(${this.operands(node.args)}))`;
      case "in":
        return `_in(${this.operands(node.args)})`;
      case "<":
      case "<=":
      case ">":
      case ">=":
        return `${COMPARISONS[node.op]}(${this.list(node.args)})`;
      case "+":
      case "-":
      case "*":
      case "/":
      case "%":
        return `_combine(${this.print(node.args[0])}, "${node.op}", ${this.print(node.args[1])})`;
      case "call":
        return this.call(...node.args);
      case "rcall":
        return this.method(...node.args);
      case ".?":
      case "[?]":
        throw new Error("optional fields are not available in rules; use has()");
    }
  }

  private list(nodes: readonly ASTNode[]): string {
    return nodes.map((node) => this.print(node)).join(", ");
  }

  private operands(pair: readonly ASTNode[]): string {
    return pair.some(isRecordId) ? pair.map((node) => `_ids(${this.print(node)})`).join(", ") : this.list(pair);
  }

  private keep(constant: unknown): number {
    return this.constants.push(constant) - 1;
  }

  private literal(value: unknown, source: string): string {
    const isUnsigned = /^\d+u$/i.test(source);
    if (typeof value !== "number" && !isUnsigned) return source;
    const number = parseNumeric(isUnsigned ? source.slice(0, -1) : source);
    if (number === undefined) throw new Error(`${source} is too long a number`);
    return `_constant(${this.keep(number)})`;
  }

  private call(name: string, args: ASTNode[]): string {
    if (name === "has") {
      const [field, ...others] = args;
      if (field?.op !== "." || others.length > 0) throw new Error("has() takes one field, as in has(action.force)");
      return `_has(${this.plain(field.args[0])}, ${JSON.stringify(field.args[1])})`;
    }
    if (!Object.hasOwn(FUNCTIONS, name)) throw new Error(`${name}() is not available in rules`);
    return `${FUNCTIONS[name]}(${this.list(args)})`;
  }

  private method(name: string, receiver: ASTNode, args: ASTNode[]): string {
    const [first, ...rest] = args;
    if (name === "matches") {
      if (first?.op !== "value" || typeof first.args !== "string") {
        throw new Error("matches() needs its pattern written out");
      }
      return `_matches(${this.print(receiver)}, ${this.keep(RE2JS.compile(first.args))})`;
    }
    // Searching for a text that the agent chose can take the product of the two lengths.
    if (name === "contains" && first?.op !== "value") return `_contains(${this.list([receiver, ...args])})`;
    if (name === "split" && first?.op !== "value") throw new Error("split() needs its separator written out");
    if (OWN_METHODS.includes(name)) return `_${name}(${this.list([receiver, ...args])})`;
    if (METHODS.includes(name)) return `${this.print(receiver)}.${name}(${this.list(args)})`;
    if (!LOOPS.includes(name) || first?.op !== "id") throw new Error(`${name}() is not available in rules`);
    if (this.loopVariable !== undefined) {
      throw new Error(`${name}() cannot be used inside another all, exists, map or filter`);
    }

    const range = this.print(receiver);
    this.loopVariable = first.args;
    const body = this.list(rest);
    this.loopVariable = undefined;
    return `_range(${range}).${name}(${first.args}, ${body})`;
  }
}
