import { randomUUID } from "node:crypto";
import { z } from "zod";
import { sha256, shortDigest } from "../digest";
import { parseInput } from "../fields";
import { parseJson } from "../json/parse";
import { canonicalJson, stringifyJson } from "../json/stringify";
import { isObject, type Json, type JsonObject } from "../json/value";
import { LIMITS } from "../limits";
import { Refusal } from "../refusal";
import { executorOf, isRead, PLAN_TARGET, type Staging, withStagedChanges } from "../targets/staging";
import type { Change } from "./changes";
import { planSchema } from "./plan";
import { type Envelope, envelopeSchema } from "./schema";
import { searchableIn } from "./searchable";
import { touchedBy } from "./touch-keys";

/** An envelope as it was sent, beside what the server read from it. */
export interface SentEnvelope {
  text: string;
  json: JsonObject;
  envelope: Envelope;
}

export interface Binding {
  tenant: string | null;
  principal: string | null;
}

/** The part of a revision that is kept as text. */
export interface RevisionContent {
  id: string;
  envelope: string;
  changes: string;
  /** What the server read for itself while staging. */
  evidence: string;
  /** A fingerprint of the target's configuration. */
  target: string;
  /** See `Staging`. Only its digest is hashed, since exports show what is hashed. */
  sealed: string | null;
}

export interface StagedRevision {
  hash: string;
  content: RevisionContent;
  envelope: Envelope;
  outdated?: string | undefined;
  /** Worked out here, so that the writer need not while it holds the lock. */
  searchable: string;
  touches: string[];
}

export function readEnvelope(text: string): SentEnvelope {
  return checkEnvelope(parseJson(text), text.trim());
}

export function checkEnvelope(json: Json, text = stringifyJson(json)): SentEnvelope {
  if (!isObject(json)) {
    throw new Refusal("invalid", "An envelope is a JSON object with target_system and action.", {
      issues: [{ path: "", message: "Must be an object." }],
    });
  }
  const envelope = parseInput(envelopeSchema, json);
  if (envelope.target_system.name === PLAN_TARGET) parseInput(z.object({ plan: planSchema }), json);
  return { text, json, envelope };
}

/** `target` is its fingerprint. With no `staging`, the changes are those that the agent stated. */
export function stageRevision(
  sent: SentEnvelope,
  binding: Binding,
  target = `agent:${sent.envelope.target_system.name}`,
  staging?: Staging,
): StagedRevision {
  const id = randomUUID();
  const { changes = sent.envelope.changes ?? [], evidence = [], sealed = null, outdated } = staging ?? {};
  const envelope = staging
    ? {
        ...withStagedChanges(sent.envelope, changes),
        summary: staging.title,
        rollback: { reversible: staging.reversible && sent.envelope.rollback?.reversible !== false },
      }
    : sent.envelope;
  return {
    hash: sha256(hashedText({ id, envelope: sent.json, changes, evidence, target }, sealed, binding)),
    content: {
      id,
      envelope: sent.text,
      changes: stringifyJson(changes),
      evidence: stringifyJson(evidence),
      target,
      sealed,
    },
    envelope,
    outdated,
    searchable: searchableIn(envelope, evidence),
    touches: touchedBy(changes, binding.tenant),
  };
}

/** A stored revision's envelope as rules see it. */
export function envelopeForRules(content: Pick<RevisionContent, "envelope" | "changes" | "target">): Envelope {
  const { envelope } = readEnvelope(content.envelope);
  return isRead(executorOf(content.target))
    ? withStagedChanges(envelope, parseStored(content.changes) as Change[])
    : envelope;
}

/** What the server read may sit a few levels deeper than anything it would be sent. */
export function parseStored(text: string): Json {
  return parseJson(text, 2 * LIMITS.depth);
}

/** The exact text that a stored revision's hash was taken over. */
export function hashedTextOf({ id, target, sealed, ...texts }: RevisionContent, binding: Binding): string {
  const parts = {
    envelope: parseStored(texts.envelope),
    changes: parseStored(texts.changes),
    evidence: parseStored(texts.evidence),
  };
  return hashedText({ id, target, ...parts }, sealed, binding);
}

function hashedText(parts: JsonObject, sealed: string | null, { tenant, principal }: Binding): string {
  return canonicalJson({ ...parts, sealed: sealed && sha256(sealed), tenant, principal });
}

/** Equal for two envelopes in which one agent asks for the same thing, however they word it. */
export function fingerprintOf(envelope: Envelope, agent: string, { tenant, principal }: Binding): string {
  const { target_system: target, affected_record: record } = envelope;
  const rechecks = (envelope.state_rechecks ?? []).map((check) => JSON.stringify([check.condition, check.source]));
  return shortDigest(
    canonicalJson([
      [agent, tenant, principal, target.name, target.operation, record?.type ?? null, record?.id ?? null],
      envelope.action,
      envelope.changes ?? [],
      envelope.plan ?? null,
      rechecks.sort(),
    ]),
  );
}
