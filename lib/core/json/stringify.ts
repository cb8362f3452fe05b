import { ExactNumber, type Json } from "./value";

/** JSON text with numbers as written and keys in their order. */
export function stringifyJson(value: Json): string {
  return write(value, false);
}

/** The text that hashes are taken over: keys sorted by UTF-16 code unit, no spaces, numbers as written. */
export function canonicalJson(value: Json): string {
  return write(value, true);
}

export function sameJson(left: Json | undefined, right: Json | undefined): boolean {
  if (left === right) return true;
  return left !== undefined && right !== undefined && canonicalJson(left) === canonicalJson(right);
}

export function indentedJson(value: Json, indent = ""): string {
  if (typeof value !== "object" || value === null || value instanceof ExactNumber) return stringifyJson(value);
  const inner = `${indent}  `;
  const isArray = Array.isArray(value);
  const lines = Object.entries(value).map(
    ([key, item]) => `${inner}${isArray ? "" : `${quote(key)}: `}${indentedJson(item, inner)}`,
  );
  const body = lines.length > 0 ? `\n${lines.join(",\n")}\n${indent}` : "";
  return isArray ? `[${body}]` : `{${body}}`;
}

/** Adds fields that are already JSON text to a non-empty object's text, so stored text is never parsed again. */
export function spliceJson(objectText: string, fields: Record<string, string>): string {
  let text = objectText.slice(0, -1);
  for (const [key, value] of Object.entries(fields)) text += `,"${key}":${value}`;
  return `${text}}`;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what JSON escapes
const NEEDS_ESCAPE = /["\\\u0000-\u001f\ud800-\udfff]/;

function quote(text: string): string {
  return NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`;
}

function write(value: Json, sorted: boolean): string {
  if (typeof value === "string") return quote(value);
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map((item) => write(item, sorted)).join(",")}]`;
  if (value instanceof ExactNumber) return value.text;
  const keys = Object.keys(value);
  if (sorted) keys.sort();
  let text = "";
  for (const key of keys) text += `${text && ","}${quote(key)}:${write(value[key] ?? null, sorted)}`;
  return `{${text}}`;
}
