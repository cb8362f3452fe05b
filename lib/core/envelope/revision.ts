import { randomUUID } from "node:crypto";
import { sha256, shortDigest } from "../digest";
import { parseInput } from "../fields";
import { parseJson } from "../json/parse";
import { canonicalJson, stringifyJson } from "../json/stringify";
import { isObject, type Json, type JsonObject } from "../json/value";
import { Refusal } from "../refusal";
import { type Envelope, envelopeSchema } from "./schema";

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
}

export interface StagedRevision {
  hash: string;
  content: RevisionContent;
  envelope: Envelope;
}

export function readEnvelope(text: string): SentEnvelope {
  return checkEnvelope(parseJson(text), text.trim());
}

export function checkEnvelope(json: Json, text = stringifyJson(json)): SentEnvelope {
  if (!isObject(json))
    throw new Refusal("invalid", "An envelope is a JSON object with target_system and action.", {
      issues: [{ path: "", message: "Must be an object." }],
    });
  return { text, json, envelope: parseInput(envelopeSchema, json) };
}

/** An agent executes its own targets, so staging has nothing to read: the changes are those it stated. */
export function stageRevision({ text, json, envelope }: SentEnvelope, binding: Binding): StagedRevision {
  const id = randomUUID();
  const changes = envelope.changes ?? [];
  const target = `agent:${envelope.target_system.name}`;
  return {
    hash: sha256(hashedText({ id, envelope: json, changes, evidence: [], target }, binding)),
    content: { id, envelope: text, changes: stringifyJson(changes), evidence: "[]", target },
    envelope,
  };
}

/** The exact text that a stored revision's hash was taken over. */
export function hashedTextOf({ id, target, ...texts }: RevisionContent, binding: Binding): string {
  const [envelope, changes, evidence] = [
    parseJson(texts.envelope),
    parseJson(texts.changes),
    parseJson(texts.evidence),
  ];
  return hashedText({ id, envelope, changes, evidence, target }, binding);
}

function hashedText(parts: Record<keyof RevisionContent, Json>, { tenant, principal }: Binding): string {
  return canonicalJson({ ...parts, tenant, principal });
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
      rechecks.sort(),
    ]),
  );
}
