import type { Agent } from "../actor";
import { shortDigest } from "../digest";
import type { Envelope } from "./envelope";

const LONGEST_PLAIN_KEY = 120;

function indexed(parts: (string | null)[]): string {
  const scoped = JSON.stringify(parts);
  return scoped.length <= LONGEST_PLAIN_KEY ? scoped : shortDigest(scoped);
}

export function sharedKey(tenant: string | null, key: string): string {
  return indexed([tenant, key]);
}

/** An idempotency key is shared by a tenant's agents; a `proposal_id` belongs to one of them. */
export function scopedKey(
  { name, tenant }: Pick<Agent, "name" | "tenant">,
  envelope: Envelope,
  headerKey?: string,
): string | null {
  const key = envelope.idempotency_key ?? headerKey;
  if (key !== undefined) return sharedKey(tenant, key);
  return envelope.proposal_id === undefined ? null : indexed([tenant, name, envelope.proposal_id]);
}
