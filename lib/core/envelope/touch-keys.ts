import { shortDigest } from "../digest";
import { keyOf } from "../files/path";
import type { Change } from "./changes";
import type { Thing } from "./touched";
import { thingOf } from "./touched";

/** Two proposals that share a key are after the same thing. */
export function touchKey({ type, id }: Thing, tenant: string | null): string {
  return shortDigest(JSON.stringify([tenant, type.toLowerCase(), type === "file" ? keyOf(id) : id]));
}

export function touchedBy(changes: Change[], tenant: string | null): string[] {
  return [...new Set(changes.flatMap((change) => thingOf(change) ?? []).map((thing) => touchKey(thing, tenant)))];
}
