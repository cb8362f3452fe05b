import { stringifyJson } from "../json/stringify";
import type { Change } from "./changes";

/** Something that a proposal changes: a row is named by its table and key, and a file by its path. */
export interface Thing {
  type: string;
  id: string;
}

export function thingOf(change: Change): Thing | undefined {
  if (change.kind === "json") return undefined;
  if (change.kind === "file") return { type: "file", id: change.path };
  const parts = Object.keys(change.key)
    .sort()
    .map((column) => change.key[column] ?? null)
    .map((value) => (typeof value === "string" ? value : stringifyJson(value)));
  return parts.length > 0 ? { type: change.table, id: parts.join(", ") } : undefined;
}
