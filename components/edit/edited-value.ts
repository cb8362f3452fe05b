import { parseJson } from "@/lib/core/json/parse";
import { stringifyJson } from "@/lib/core/json/stringify";
import { isNumber, type Json } from "@/lib/core/json/value";
import { Refusal } from "@/lib/core/refusal";
import { restoreEndings, withLineFeeds } from "./line-endings";

export type Edited = { value: Json } | { problem: string };

export function textFor(value: Json): string {
  return typeof value === "string" ? withLineFeeds(value) : stringifyJson(value);
}

export function readJson(text: string): Edited {
  if (text.trim() === "") return { problem: "Enter a value." };
  try {
    return { value: parseJson(text) };
  } catch (error) {
    if (error instanceof Refusal) return { problem: error.message };
    throw error;
  }
}

/** Reads what was typed as the type that the field had, so `"007"` stays text and `5` stays a number. */
export function valueFrom(original: Json, text: string): Edited {
  if (typeof original === "string") return { value: restoreEndings(original, text) };
  const read = readJson(text);
  if (isNumber(original) && !("value" in read && isNumber(read.value))) {
    return { problem: "Enter a number, with a point for decimals and no separators, as in 1250.50." };
  }
  if (Array.isArray(original) && "value" in read && !Array.isArray(read.value)) {
    return { problem: "Enter a list in square brackets." };
  }
  return read;
}
