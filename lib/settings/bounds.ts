import Big from "big.js";
import { stringifyJson } from "../core/json/stringify";
import type { Json, JsonObject } from "../core/json/value";
import { fieldOf, isNumber, isObject } from "../core/json/value";
import { Refusal } from "../core/refusal";
import { isIdField, isUnitField } from "../core/text";
import { memberOf } from "./add-rule";

const MOST_BOUNDS = 50;
const MOST_DIGITS = 30;
const MOST_CHOICES = 10;
const LONGEST_CHOICE = 200;
const NUMERAL = /^-?\d+(\.\d+)?$/;
/** Such as `INV-204`: a fixed start, then a number. */
const COUNTED_ID = /^([A-Za-z][A-Za-z_-]{0,30})\d{1,30}$/;
/** Such as `ch_3Nk91xQ7bT2a`: a fixed start, then too many letters and digits to be a word. */
const RANDOM_ID = /^([A-Za-z]{1,12}[_-])(?=[A-Za-z]*\d)[A-Za-z0-9]{12,64}$/;
const PLAIN_ID = /^[A-Za-z0-9][\w-]{0,63}$/;

/** A place in an action, and what the actions held there. */
interface Field {
  /** As CEL spells it. */
  subject: string;
  name: string;
  values: Json[];
  isInList: boolean;
}

/** CEL conditions that keep every field within what these actions held, and allow no other field. */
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
  const [objects, lists] = [field.values.filter(isObject), field.values.filter(Array.isArray)];
  if (objects.length > 0) return memberBounds(field, objects);
  if (lists.length > 0) return listBounds(field, lists);
  const given = field.values.filter((value) => value !== null);
  return [given.length > 0 ? valueBound({ ...field, values: given }) : `${field.subject} == null`];
}

function valueBound(field: Field): string {
  const { subject, name, values } = field;
  const choices = [...new Set(values.map(stringifyJson))];
  const areNumbers = values.every((value) => isNumber(value) || (typeof value === "string" && NUMERAL.test(value)));
  // One range cannot stand for amounts in both yen and dollars.
  if (isUnitField(name) && choices.length > 1) throw cannotBound(`more than one ${name}`);

  // Only where they repeat. If each action had its own, the next will have another.
  const areFew = choices.length === 1 || (choices.length <= MOST_CHOICES && choices.length <= values.length / 2);
  if (
    (areFew || values.every((value) => typeof value === "boolean")) &&
    choices.every(({ length }) => length <= LONGEST_CHOICE)
  ) {
    return choices.length === 1 ? `${subject} == ${choices}` : `${subject} in [${choices.sort().join(", ")}]`;
  }
  return areNumbers && !isIdField(name) ? rangeOf(field) : idBound(field);
}

/** Any other text could say anything, as a shell command can. */
function idBound({ subject, name, values }: Field): string {
  if (isIdField(name) && values.every(isNumber)) return `${subject} >= 0`;
  const startIn = (shape: RegExp) => {
    const starts = new Set(values.map((value) => (typeof value === "string" ? shape.exec(value)?.[1] : undefined)));
    return starts.size === 1 ? [...starts][0] : undefined;
  };
  const [counted, random] = [startIn(COUNTED_ID), startIn(RANDOM_ID)];
  if (counted) return `${subject}.matches("^${counted}[0-9]{1,30}$")`;
  if (random) return `${subject}.matches("^${random}[A-Za-z0-9]{12,64}$")`;
  if (isIdField(name) && values.every((value) => typeof value === "string" && PLAIN_ID.test(value))) {
    return `${subject}.matches(${JSON.stringify(PLAIN_ID.source)})`;
  }
  throw cannotBound(`free text in ${name}`);
}

function rangeOf({ subject, name, values }: Field): string {
  const sorted = values.map((value) => new Big(String(value))).sort((a, b) => a.cmp(b));
  if (sorted.some(({ c: digits, e: exponent }) => Math.max(digits.length, Math.abs(exponent)) > MOST_DIGITS)) {
    throw cannotBound(`a very long number in ${name}`);
  }
  const number = values.every(isNumber) ? subject : `double(${subject})`;
  return `${number} >= ${sorted[0]?.toFixed()} && ${number} <= ${sorted.at(-1)?.toFixed()}`;
}

function memberBounds(parent: Field, objects: JsonObject[]): string[] {
  const names = [...new Set(objects.flatMap(Object.keys))];
  const isPresent = (name: string) => `${JSON.stringify(name)} in ${parent.subject}`;
  const known = names.map((name) => `(${isPresent(name)} ? 1 : 0)`);
  // Loops cannot be nested, so inside a list the known fields are counted instead.
  const noOthers = parent.isInList
    ? `size(${parent.subject}) == ${known.join(" + ") || 0}`
    : `${parent.subject}.all(field, field in ${JSON.stringify(names)})`;
  return [
    noOthers,
    ...names.flatMap((name) => {
      const values = objects.map((object) => fieldOf(object, name)).filter((value) => value !== undefined);
      const bounds = boundsOf({ ...parent, subject: memberOf(parent.subject, name), name, values });
      // A usual field must be there: to leave out an amount often means all of it.
      const isUsual = 2 * values.length >= objects.length;
      return isUsual ? bounds : bounds.map((bound) => `(!(${isPresent(name)}) || ${bound})`);
    }),
  ];
}

function listBounds({ subject, name, isInList }: Field, lists: Json[][]): string[] {
  const items = lists.flat();
  if (items.length === 0) return [`${subject} == []`];
  if (isInList) throw cannotBound(`the list ${name} inside another list`);
  const sizes = lists.map(({ length }) => length);
  return [
    // An empty list of ids often means all of them. Only a list can be added to one, where an object also has a size.
    `size(${subject} + []) >= ${Math.min(...sizes)} && size(${subject}) <= ${Math.max(...sizes)}`,
    ...boundsOf({ subject: "item", name, values: items, isInList: true }).map(
      (bound) => `${subject}.all(item, ${bound})`,
    ),
  ];
}
