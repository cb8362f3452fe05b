import type { z } from "zod";
import { listOf, oneOf, openObject, optional, text } from "../fields";
import { LIMITS } from "../limits";

const part = <Shape extends z.ZodRawShape>(shape: Shape) => optional(listOf(openObject(shape), LIMITS.evidence));
const prose = text.regex(/\S/, "Must not be empty.");

/** What an agent that changes nothing hands in. Fields beyond these are kept, and shown as labelled values. */
export const planSchema = openObject({
  summary: prose,
  affectedFiles: part({ path: prose, action: oneOf(["create", "modify", "delete"]), reason: optional(text) }),
  changes: part({
    file: optional(text),
    location: optional(text),
    currentCode: optional(text),
    proposedChange: prose,
    reasoning: optional(text),
  }),
  risks: part({ description: prose, severity: optional(text), mitigation: optional(text) }),
  alternatives: part({ description: prose, tradeoffs: optional(text) }),
});

export type Plan = z.output<typeof planSchema>;
