import { shortDigest } from "../core/digest";
import type { Change } from "../core/envelope/changes";
import type { Thing } from "../core/envelope/touched";
import { thingOf } from "../core/envelope/touched";
import { keyOf } from "../core/files/path";

/** Two proposals that share a key are after the same thing. */
export function touchKey({ type, id }: Thing, tenant: string | null): string {
  return shortDigest(JSON.stringify([tenant, type.toLowerCase(), type === "file" ? keyOf(id) : id]));
}

export function touchedBy(changes: Change[], tenant: string | null): string[] {
  return [...new Set(changes.flatMap((change) => thingOf(change) ?? []).map((thing) => touchKey(thing, tenant)))];
}
