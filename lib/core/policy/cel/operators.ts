import {
  type Arithmetic,
  calculate,
  compareNumbers,
  isNumeric,
  type Numeric,
  parseNumeric,
  toBig,
  truncate,
} from "./numbers";
import { compareText } from "./strings";
import { Timestamp } from "./timestamp";

/** Stands for a number too long to work with. Any use of it is an error. */
export class Oversized {}

function kindOf(value: unknown): string {
  if (value instanceof Oversized) throw new Error("a number is too long to compare");
  if (isNumeric(value)) return "a number";
  if (typeof value === "string") return "text";
  if (typeof value === "boolean") return "true or false";
  if (value instanceof Timestamp) return "a time";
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
  if (isNumeric(left) || left instanceof Timestamp) return order(left, right) === 0;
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
  if (left instanceof Timestamp && right instanceof Timestamp) return left.compare(right);
  if (typeof left === "string" && typeof right === "string") return compareText(left, right);
  if (typeof left === "boolean" && typeof right === "boolean") return Number(left) - Number(right);
  throw mismatch("compare", left, right);
}

export function isIn(item: unknown, collection: unknown): boolean {
  if (collection instanceof Map)
    return typeof item === "string" ? collection.has(item) : isIn(item, [...collection.keys()]);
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
  const number = typeof value === "string" ? parseNumeric(value) : value;
  if (!isNumeric(number)) throw new Error(`cannot read ${kindOf(value)} as a number`);
  return number;
}

/** Text must spell a whole number, but a number loses its fraction. */
export function asInteger(value: unknown): Numeric {
  if (value instanceof Timestamp) return value.seconds;
  if (typeof value === "string" && !/^-?\d+$/.test(value)) throw new Error("cannot read this text as a whole number");
  return truncate(asNumber(value));
}

export function asText(value: unknown): string {
  const isText = typeof value === "string" || typeof value === "boolean" || value instanceof Timestamp;
  return String(isText ? value : asNumber(value));
}

/** Only an object has fields. To say that a list lacks one would let `["--force"]` pass for having no `force`. */
export function hasField(owner: unknown, name: string): boolean {
  if (owner instanceof Map) return owner.has(name);
  throw new Error(`cannot look for a field in ${kindOf(owner)}`);
}

/** From keys and values in turn. */
export function mapFrom(items: unknown[]): Map<unknown, unknown> {
  const map = new Map();
  for (let index = 0; index < items.length; index += 2) {
    const key = items[index];
    if (typeof key === "object" || map.has(key))
      throw new Error("a map's keys must differ, and be text or whole numbers");
    map.set(key, items[index + 1]);
  }
  return map;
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
