import { type ASTNode, Environment, EvaluationError } from "@marcbachmann/cel-js";
import Big from "big.js";
import { LRUCache } from "lru-cache";
import type { RE2JS } from "re2js";
import { LIMITS } from "../../limits";
import { shorten } from "../../text";
import type { Facts, Unevaluable } from "../rule";
import { isNumeric, toBig } from "./numbers";
import {
  asIds,
  asInteger,
  asNumber,
  asText,
  combine,
  equals,
  hasField,
  isIn,
  mapFrom,
  Oversized,
  order,
  weightOf,
} from "./operators";
import { Rewriter } from "./rewrite";
import { lowerAscii, split, substring, trim, upperAscii } from "./strings";
import { asTimestamp, Timestamp } from "./timestamp";
import { VARIABLES, valuesOf } from "./variables";

/** What one expression may spend. Past it, the expression cannot be evaluated, which never allows. */
const FUEL = 2_000_000;
const SEARCH_STEPS_PER_FUEL = 20;
const FUEL_PER_TURN = 200;
const FUEL_PER_MATCHED_CHARACTER = 20;

/** Evaluation is synchronous, so one of these serves every expression in turn. */
const running: { fuel: number; constants: unknown[] } = { fuel: 0, constants: [] };

function spend(cost: () => number): void {
  if (running.fuel >= 0) running.fuel -= cost();
  if (running.fuel < 0) throw new Error("the input is too large for this expression");
}

const environment = new Environment({
  homogeneousAggregateLiterals: false,
  limits: { maxAstNodes: 20_000, maxDepth: 200 },
})
  .registerType("decimal", Big)
  .registerType("oversized", Oversized)
  .registerType("time", Timestamp)
  .registerFunction("_constant(int): dyn", (index: bigint) => running.constants[Number(index)])
  .registerFunction("_combine(dyn, string, dyn): dyn", combine)
  .registerFunction("_ids(dyn): dyn", asIds)
  .registerFunction("_number(dyn): dyn", asNumber)
  .registerFunction("_int(dyn): dyn", asInteger)
  .registerFunction("_text(dyn): string", asText)
  .registerFunction("_timestamp(dyn): dyn", asTimestamp)
  .registerFunction("_has(dyn, string): bool", hasField)
  .registerFunction("_map(list): dyn", mapFrom)
  .registerFunction("_lowerAscii(string): string", lowerAscii)
  .registerFunction("_upperAscii(string): string", upperAscii)
  .registerFunction("_trim(string): string", trim)
  .registerFunction("_substring(string, int): string", substring)
  .registerFunction("_substring(string, int, int): string", substring)
  .registerFunction("_split(string, string): list<string>", split)
  .registerFunction("_split(string, string, int): list<string>", split)
  .registerFunction("_metered(dyn): dyn", (value) => {
    spend(() => weightOf(value));
    return value;
  })
  .registerFunction("_contains(string, string): bool", (text: string, part: string) => {
    spend(() => (text.length * part.length) / SEARCH_STEPS_PER_FUEL);
    return text.includes(part);
  })
  .registerFunction("_range(dyn): dyn", (range) => {
    spend(() => (range?.size ?? range?.length ?? 0) * FUEL_PER_TURN);
    return range;
  })
  .registerFunction("_matches(string, int): bool", (text: string, index: bigint) => {
    spend(() => text.length * FUEL_PER_MATCHED_CHARACTER);
    return (running.constants[Number(index)] as RE2JS).test(text);
  });

for (const [name, { type }] of Object.entries(VARIABLES)) environment.registerVariable(name, type);

const COMPARISONS: Record<string, (left: unknown, right: unknown) => boolean> = {
  _equals: equals,
  _in: isIn,
  _less: (left, right) => order(left, right) < 0,
  _atMost: (left, right) => order(left, right) <= 0,
  _greater: (left, right) => order(left, right) > 0,
  _atLeast: (left, right) => order(left, right) >= 0,
};

// As macros, because for a function the library works out each argument's type on every call, and nearly
// every rule compares.
for (const [name, compare] of Object.entries(COMPARISONS)) {
  environment.registerFunction(`${name}(ast, ast): bool`, ({ args: [left, right] }: { args: ASTNode[] }) => ({
    async: false,
    typeCheck(checker: Checker, _macro: unknown, context: unknown) {
      for (const operand of [left, right]) checker.check(operand, context);
      return checker.getType("bool");
    },
    evaluate: (evaluator: Evaluator, _macro: unknown, context: unknown) =>
      compare(evaluator.run(left, context), evaluator.run(right, context)),
  }));
}

type Checker = { check(node: unknown, context: unknown): unknown; getType(name: string): unknown };
type Evaluator = { run(node: unknown, context: unknown): unknown };

export interface Expression<Value> {
  source: string;
  variables: readonly string[];
  evaluate(facts: Facts): Value | Unevaluable;
}

/** The library's messages go on to quote the source. */
export function problemIn(error: unknown): string {
  const [firstLine = ""] = String(error instanceof Error ? error.message : error).split("\n", 1);
  return `${shorten(firstLine, 200).replace(/\.$/, "")}.`;
}

/**
 * Reasons reach the audit log, and the library's messages may quote a payload. Only a field that the rule
 * names is safe.
 */
function withoutValues(error: unknown): string {
  if (!(error instanceof EvaluationError) || (error.code === "no_such_key" && error.node?.op === ".")) {
    return problemIn(error);
  }
  return `${error.code.replaceAll("_", " ")}.`;
}

function compile<Value>(
  source: string,
  type: string,
  wanted: string,
  accept: (value: unknown) => Value | undefined,
): Expression<Value> {
  const rewriter = new Rewriter();
  const program = environment.parse(rewriter.print(environment.parse(source).ast));
  const checked = program.check();
  if (!checked.valid) throw checked.error;
  if (![type, "dyn"].includes(String(checked.type))) throw new Error(`it must give ${wanted}`);
  const variables = [...rewriter.variables];

  function evaluate(facts: Facts): Value | Unevaluable {
    if (facts.diffOutdated && variables.includes("changes")) {
      return { error: "an edit has outdated the stated changes." };
    }
    running.fuel = FUEL;
    running.constants = rewriter.constants;
    try {
      return accept(program(valuesOf(facts, variables))) ?? { error: `it did not give ${wanted}.` };
    } catch (error) {
      return { error: withoutValues(error) };
    }
  }
  return { source, variables, evaluate };
}

/** Settings are compiled to be checked, to be run, and beside their next version, mostly with the same conditions. */
const conditions = new LRUCache<string, Expression<boolean>>({
  max: 2 * LIMITS.rules,
  memoMethod: (source) =>
    compile(source, "bool", "true or false", (value) => (typeof value === "boolean" ? value : undefined)),
});

export function compileCondition(source: string): Expression<boolean> {
  return conditions.memo(source);
}

export function compileAmount(source: string): Expression<Big> {
  return compile(source, "int", "a number", (value) => (isNumeric(value) ? toBig(value) : undefined));
}
