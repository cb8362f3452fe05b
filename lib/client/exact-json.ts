import { isInteger, isLosslessNumber, isSafeNumber, LosslessNumber, parse, stringify } from "lossless-json";

/** A number that a double would not give back as written is a `bigint` if whole, and else a `LosslessNumber`. */
export function parseExact(text: string): unknown {
  return parse(text, null, (digits) => {
    if (isInteger(digits) && !Number.isSafeInteger(Number(digits))) return BigInt(digits);
    return String(Number(digits)) === digits ? Number(digits) : new LosslessNumber(digits);
  });
}

export function stringifyExact(value: unknown): string {
  const refuseLosses = (key: string, item: unknown) => {
    const isLost = (typeof item === "number" && !Number.isFinite(item)) || item instanceof Map || item instanceof Set;
    if (isLost) throw new TypeError(`${key || "The value"} is ${item}, which JSON cannot hold.`);
    return item;
  };
  return stringify(value, refuseLosses) ?? "null";
}

/** Gives a value that has been through JSON, and perhaps an edit, the types of the one that was sent. */
export function likeOriginal(value: unknown, original: unknown): unknown {
  if (typeof original === "bigint" && Number.isInteger(value)) return BigInt(Number(value));
  if (original instanceof Date && typeof value === "string") return new Date(value);
  if (isLosslessNumber(original) && /^(number|bigint)$/.test(typeof value)) return new LosslessNumber(String(value));
  if (isLosslessNumber(value))
    return typeof original === "number" && isSafeNumber(value.value) ? Number(value.value) : value;
  if (typeof value !== "object" || value === null) return value;

  const sent = Object(original);
  if (Array.isArray(value)) return value.map((item, index) => likeOriginal(item, sent[index] ?? sent[0]));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, likeOriginal(item, sent[key])]));
}
