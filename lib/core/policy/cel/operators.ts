import { type Arithmetic, calculate, compareNumbers, isNumeric, type Numeric, parseNumeric, toBig } from "./numbers";

/** Stands for a number too long to work with. Any use of it is an error. */
export class Oversized {}

function kindOf(value: unknown): string {
  if (value instanceof Oversized) throw new Error("a number is too long to compare");
  if (isNumeric(value)) return "a number";
  if (typeof value === "string") return "text";
  if (typeof value === "boolean") return "true or false";
  if (value instanceof Date) return "a time";
  if (Array.isArray(value)) return "a list";
  return value === null ? "null" : "an object";
}

function mismatch(verb: string, left: unknown, right: unknown): Error {
  return new Error(`cannot ${verb} ${kindOf(left)} and ${kindOf(right)}`);
}

/**
 * Values of different kinds have no answer. Were `"100" == 100` false, quoting a number would slip past a
 * deny rule.
 */
export function equals(left: unknown, right: unknown): boolean {
  if (left === null || right === null || (typeof left === "string" && typeof right === "string")) return left === right;
  if (kindOf(left) !== kindOf(right)) throw mismatch("compare", left, right);
  if (isNumeric(left) || left instanceof Date) return order(left, right) === 0;
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, index) => equals(item, right[index]));
  }
  if (left instanceof Map && right instanceof Map) {
    return left.size === right.size && [...left].every(([key, item]) => right.has(key) && equals(item, right.get(key)));
  }
  if (typeof left === "object") throw mismatch("compare", left, right);
  return left === right;
}

export function order(left: unknown, right: unknown): number {
  if (isNumeric(left) && isNumeric(right)) return compareNumbers(left, right);
  if (left instanceof Date && right instanceof Date) return Math.sign(left.getTime() - right.getTime());
  if (typeof left === "string" && typeof right === "string") return left === right ? 0 : left < right ? -1 : 1;
  throw mismatch("compare", left, right);
}

export function isIn(item: unknown, collection: unknown): boolean {
  if (collection instanceof Map && typeof item === "string") return collection.has(item);
  if (!Array.isArray(collection)) throw new Error(`cannot look for ${kindOf(item)} in ${kindOf(collection)}`);
  const kind = kindOf(item);
  // A match settles it. Without one, a comparison that has no answer is reported.
  return (
    collection.some((other) => kindOf(other) === kind && equals(item, other)) ||
    collection.some((other) => equals(item, other))
  );
}

export function combine(left: unknown, operator: Arithmetic, right: unknown): unknown {
  if (isNumeric(left) && isNumeric(right)) return calculate(left, operator, right);
  if (operator === "+" && typeof left === "string" && typeof right === "string") return left + right;
  if (operator === "+" && Array.isArray(left) && Array.isArray(right)) return left.concat(right);
  throw mismatch(`apply ${operator} to`, left, right);
}

export function asNumber(value: unknown): Numeric {
  const number = typeof value === "string" ? parseNumeric(value.trim()) : value;
  if (!isNumeric(number)) throw new Error(`cannot read ${kindOf(value)} as a number`);
  return number;
}

/** A record's id is text, but a rule may write it as a number. */
export function asIds(value: unknown): unknown {
  return Array.isArray(value) ? value.map(asIds) : isNumeric(value) ? toBig(value).toFixed() : value;
}

/** Roughly the work that one operation on a value can take. */
export function weightOf(value: unknown): number {
  if (typeof value === "string") return 1 + value.length;
  if (!(value instanceof Map || Array.isArray(value))) return 1;
  let weight = 1;
  for (const item of value.values()) weight += 4 + weightOf(item);
  return weight;
}
