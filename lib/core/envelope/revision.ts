import { randomUUID } from "node:crypto";
import { z } from "zod";
import { sha256, shortDigest } from "../digest";
import { parseInput } from "../fields";
import { FORMAT } from "../format";
import { parseJson, parseStored } from "../json/parse";
import { canonicalJson, stringifyJson } from "../json/stringify";
import { isObject, type Json, type JsonObject } from "../json/value";
import { Refusal } from "../refusal";
import { agentFingerprint } from "../targets/fingerprint";
import { PLAN_TARGET, type Staging, withStagedChanges } from "../targets/staging";
import type { Envelope } from "./envelope";
import { readEnvelope } from "./envelope";
import { planSchema } from "./plan";
import { envelopeSchema } from "./schema";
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
  format: number;
  id: string;
  envelope: string;
  changes: string;
  /** What the server read for itself while staging. */
  evidence: string;
  /** The fingerprint of the target's settings when it was staged. */
  target: string;
  /** See `Staging`. Only its digest is hashed, since exports show what is hashed. */
  sealed: string | null;
}

export interface StagedRevision extends Pick<Staging, "outdated" | "files"> {
  hash: string;
  content: RevisionContent;
  envelope: Envelope;
  /** Worked out here, so that the writer need not while it holds the lock. */
  searchable: string;
  touches: string[];
}

export function parseEnvelope(text: string): SentEnvelope {
  return checkEnvelope(parseJson(text), text.trim());
}

export function checkEnvelope(json: Json, text = stringifyJson(json)): SentEnvelope {
  if (!isObject(json)) {
    throw new Refusal("invalid", "An envelope is a JSON object with target_system and action.", {
      issues: [{ path: "", message: "Must be an object." }],
    });
  }
  parseInput(envelopeSchema, json);
  const sent = acceptedEnvelope(json, text);
  if (sent.envelope.target_system.name === PLAN_TARGET) parseInput(z.object({ plan: planSchema }), json);
  return sent;
}

/** For an envelope that has passed its checks before, which may have been looser than today's. */
export function acceptedEnvelope(json: JsonObject, text = stringifyJson(json)): SentEnvelope {
  return { text, json, envelope: readEnvelope(json) };
}

/** `target` is its fingerprint. With no `staging`, the changes are those that the agent stated. */
export function stageRevision(
  sent: SentEnvelope,
  binding: Binding,
  target = agentFingerprint(sent.envelope.target_system.name),
  staging?: Staging,
): StagedRevision {
  const id = randomUUID();
  const { changes = sent.envelope.changes ?? [], evidence = [], sealed = null, outdated, files } = staging ?? {};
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
      format: FORMAT,
      id,
      envelope: sent.text,
      changes: stringifyJson(changes),
      evidence: stringifyJson(evidence),
      target,
      sealed,
    },
    envelope,
    outdated,
    files,
    searchable: searchableIn(envelope, evidence),
    touches: touchedBy(changes, binding.tenant),
  };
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

/**
 * Equal for two envelopes in which one agent asks for the same thing, however they word it. It is stored, and
 * compared with those of later envelopes, so a change to what goes into it needs a new format.
 */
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
