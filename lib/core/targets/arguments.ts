import { z } from "zod";
import { closedObject, expecting, listOf, parseInput, text } from "../fields";
import { stringifyJson } from "../json/stringify";
import { fieldOf, isNumber, type Json, type JsonObject } from "../json/value";
import { LIMITS } from "../limits";

export const ARGUMENT_TYPE = /^(string|integer|number|boolean)(\[\])?(\?)?$/;

const isShortNumber = (value: unknown) => isNumber(value) && String(value).length <= 100;

const SCALARS: Record<string, z.ZodType> = {
  string: text.refine((value) => !/[\0\p{Cs}]/u.test(value), "A database cannot keep NUL or half an emoji exactly."),
  integer: z
    .custom((value) => isShortNumber(value) && /^-?\d+(\.0+)?$/.test(String(value)), expecting("a whole number"))
    .meta({ type: "integer" }),
  number: z.custom(isShortNumber, expecting("a number")).meta({ type: "number" }),
  boolean: z.boolean(expecting("true or false")),
};

function schemaFor(type: string): z.ZodType {
  const [, scalar = "", list, optional] = ARGUMENT_TYPE.exec(type) ?? [];
  const one = SCALARS[scalar] ?? z.never();
  const schema = list ? listOf(one, LIMITS.changes) : one;
  return optional ? schema.nullish() : schema;
}

export function argumentShape(types: Record<string, string>): z.ZodRawShape {
  return Object.fromEntries(Object.entries(types).map(([name, type]) => [name, schemaFor(type)]));
}

/** Refuses arguments that are missing, unknown or of the wrong type. `field` is where the caller put them. */
export function checkArguments(types: Record<string, string>, given: JsonObject, field: string): void {
  parseInput(z.object({ [field]: closedObject(argumentShape(types)) }), { [field]: given });
}

export const PLACEHOLDER = /\{(\w+)\}/g;

export function fillTemplate(template: string, values: JsonObject): string {
  const show = (value: Json): string =>
    Array.isArray(value) ? value.map(show).join(", ") : typeof value === "string" ? value : stringifyJson(value);
  return template.replace(PLACEHOLDER, (_placeholder, name: string) => show(fieldOf(values, name) ?? ""));
}
