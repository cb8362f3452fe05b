import type { Actor, Agent } from "../core/actor";
import { shortDigest } from "../core/digest";
import { fingerprintOf, readEnvelope, stageRevision } from "../core/envelope/revision";
import type { Envelope } from "../core/envelope/schema";
import { requirePermission } from "../core/permissions";
import type { Store } from "../store/store";
import type { Loaded } from "./present";
import { enqueue } from "./writer/queue";

const LONGEST_PLAIN_KEY = 120;

export async function submitProposal(
  store: Store,
  actor: Actor,
  envelopeText: string,
  headerKey?: string,
): Promise<Loaded & { created: boolean }> {
  requirePermission(actor, "propose");
  if (actor.type !== "agent") throw new Error("Only agents are granted propose");
  const sent = readEnvelope(envelopeText);
  const staged = stageRevision(sent, actor);
  const key = scopedKey(actor, sent.envelope, headerKey);
  const fingerprint = fingerprintOf(sent.envelope, actor.name, actor);

  const { proposal, snapshot, created } = await enqueue(store, { actor, submission: { staged, key, fingerprint } });
  return created ? { proposal, snapshot, created, content: staged.content } : { proposal, snapshot, created };
}

/** An idempotency key is shared by a tenant's agents; a `proposal_id` belongs to one of them. */
function scopedKey({ name, tenant }: Agent, envelope: Envelope, headerKey: string | undefined): string | null {
  const key = envelope.idempotency_key ?? headerKey;
  if (key === undefined && envelope.proposal_id === undefined) return null;
  const scoped = JSON.stringify(key === undefined ? [tenant, name, envelope.proposal_id] : [tenant, key]);
  return scoped.length <= LONGEST_PLAIN_KEY ? scoped : shortDigest(scoped);
}
