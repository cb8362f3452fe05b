import Big from "big.js";
import { fieldOf, isNumber, isObject, type Json, type JsonObject } from "../core/json/value";
import { Refusal } from "../core/refusal";
import { memberOf } from "./add-rule";

const MOST_BOUNDS = 50;
const MOST_DIGITS = 30;
const NUMERAL = /^-?\d+(\.\d+)?$/;
const PLAIN_TEXT = /^[\w .@-]{1,40}$/;
/** Ids differ in every proposal, and a range of them bounds nothing. */
const IS_ID = /(^|_)ids?$|[a-z]Ids?$/;

/** A place in an action, and what the actions held there. */
interface Field {
  /** As CEL spells it. */
  subject: string;
  name: string;
  values: Json[];
  isInList: boolean;
}

/** CEL conditions that keep each number and list within what these actions held, and pin what never varied. */
export function boundsOn(actions: JsonObject[]): string[] {
  const bounds = boundsOf({ subject: "action", name: "", values: actions, isInList: false });
  if (bounds.length > MOST_BOUNDS) throw cannotBound(`more than ${MOST_BOUNDS} fields`);
  return bounds;
}

function cannotBound(what: string): Refusal {
  return new Refusal("invalid", `These actions hold ${what}, which a suggested rule cannot bound. Write it by hand.`);
}

/** A value of another kind than its bound cannot be evaluated, and so goes to a person. */
function boundsOf(field: Field): string[] {
  const { subject, name, values } = field;
  const [objects, lists] = [values.filter(isObject), values.filter(Array.isArray)];
  if (objects.length > 0) return memberBounds(field, objects);
  if (lists.length > 0) return listBounds(field, lists);

  const [first] = values;
  const literal = (value: Json | undefined) => (isNumber(value) ? String(value) : JSON.stringify(value));
  const isPlain = typeof first === "boolean" || (first !== null && PLAIN_TEXT.test(String(first)));
  if (isPlain && values.every((value) => literal(value) === literal(first))) return [`${subject} == ${literal(first)}`];

  const numbers = values.filter((value) => isNumber(value) || (typeof value === "string" && NUMERAL.test(value)));
  return numbers.length === 0 || IS_ID.test(name) ? [] : [rangeOf(field, numbers)];
}

function rangeOf({ subject, name }: Field, numbers: Json[]): string {
  const sorted = numbers.map((value) => new Big(String(value))).sort((a, b) => a.cmp(b));
  if (sorted.some(({ c: digits, e: exponent }) => Math.max(digits.length, Math.abs(exponent)) > MOST_DIGITS)) {
    throw cannotBound(`a very long number in ${name}`);
  }
  const number = numbers.every(isNumber) ? subject : `double(${subject})`;
  return `${number} >= ${sorted[0]?.toFixed()} && ${number} <= ${sorted.at(-1)?.toFixed()}`;
}

function memberBounds(parent: Field, objects: JsonObject[]): string[] {
  return [...new Set(objects.flatMap(Object.keys))].flatMap((name) => {
    const values = objects.map((object) => fieldOf(object, name)).filter((value) => value !== undefined);
    const bounds = boundsOf({ ...parent, subject: memberOf(parent.subject, name), name, values });
    // A usual field must be there: to leave out an amount often means all of it.
    const isUsual = 2 * values.length >= objects.length;
    return isUsual ? bounds : bounds.map((bound) => `(!(${JSON.stringify(name)} in ${parent.subject}) || ${bound})`);
  });
}

function listBounds({ subject, name, isInList }: Field, lists: Json[][]): string[] {
  const items = lists.flat();
  const bounds = items.length > 0 ? boundsOf({ subject: "item", name, values: items, isInList: true }) : [];
  if (isInList && bounds.length > 0) throw cannotBound(`the list ${name} inside another list`);
  return [
    `size(${subject}) <= ${Math.max(...lists.map(({ length }) => length))}`,
    ...bounds.map((bound) => `${subject}.all(item, ${bound})`),
  ];
}
