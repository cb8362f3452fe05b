import { z } from "zod";
import {
  closedObject,
  expecting,
  httpUrl,
  id,
  instant,
  jsonObject,
  listOf,
  note,
  numberBetween,
  openObject,
  optional,
  text,
  word,
} from "../fields";
import { isNumber } from "../json/value";
import { LIMITS } from "../limits";
import { changesSchema } from "./changes";

/** Lets a plain string or number stand for an object's main field. */
function shorthand<Shape extends z.ZodRawShape>(main: keyof Shape, shape: Shape) {
  return z
    .preprocess(
      (value) => (typeof value === "string" || isNumber(value) ? { [main]: String(value) } : value),
      z.looseObject(shape, expecting("an object or text")),
    )
    .meta({ type: ["object", "string", "number"] });
}

export const condition = text.trim().min(1, "Must not be empty.").max(500, "At most 500 characters.");

const recheck = openObject({ condition, source: optional(word) });

const evidence = shorthand("summary", {
  type: optional(text),
  id: optional(id),
  summary: optional(text),
  url: optional(text),
});

/** What a new envelope must look like. It only checks: `readEnvelope` gives the values. */
export const envelopeSchema = closedObject({
  target_system: openObject({ name: word, operation: word }),
  action: jsonObject,
  schema_version: optional(id),
  proposal_id: optional(id),
  created_at: optional(id),
  actor: optional(shorthand("id", { type: optional(text), id: optional(id), skill: optional(text) })),
  goal: optional(shorthand("name", { id: optional(id), name: optional(text), owner: optional(text) })),
  summary: optional(text),
  reason: optional(note),
  confidence: optional(numberBetween(0, 100)),
  priority: optional(id),
  affected_record: optional(openObject({ type: optional(id), id: optional(id), name: optional(text) })),
  source_evidence: optional(listOf(evidence, LIMITS.evidence)),
  risk_class: optional(word),
  policy_decision: optional(openObject({ status: optional(word), reason: optional(text) })),
  approval: optional(
    closedObject({
      owner_role: optional(word),
      owner: optional(id),
      status: optional(word),
      expires_at: optional(instant),
      notes: optional(text),
    }),
  ),
  state_rechecks: optional(listOf(recheck, LIMITS.rechecks)),
  idempotency_key: optional(id),
  rollback: optional(
    openObject({ reversible: optional(z.boolean(expecting("true or false"))), mitigation: optional(text) }),
  ),
  log_destination: optional(openObject({ type: optional(text), record: optional(id) })),
  changes: optional(changesSchema),
  plan: optional(jsonObject),
  callback_url: optional(text.max(2_000, "At most 2,000 characters.").pipe(httpUrl)),
  metadata: optional(jsonObject),
});
