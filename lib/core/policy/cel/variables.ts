import { isNumber, isObject } from "../../json/value";
import type { Facts } from "../rule";
import { parseNumeric } from "./numbers";
import { Oversized } from "./operators";

/** Maps, because the evaluator takes an object with a `constructor` key for an instance of some class. */
function toCel(value: unknown): unknown {
  if (Number.isSafeInteger(value)) return BigInt(Number(value));
  if (isNumber(value)) return parseNumeric(String(value)) ?? new Oversized();
  if (Array.isArray(value)) return value.map(toCel);
  if (!isObject(value)) return value;
  const map = new Map<string, unknown>();
  for (const key of Object.keys(value)) {
    if (value[key] !== undefined) map.set(key, toCel(value[key]));
  }
  return map;
}

/** An absent word is empty rather than missing, so that leaving a claim out is no error. */
function claimsOf({ envelope }: Facts) {
  const { actor, goal, approval, policy_decision: decision } = envelope;
  return {
    risk_class: envelope.risk_class ?? "",
    policy_decision: { status: decision?.status ?? "" },
    approval: { owner_role: approval?.owner_role ?? "", owner: approval?.owner ?? "", status: approval?.status ?? "" },
    actor: { type: actor?.type ?? "", id: actor?.id ?? "", skill: actor?.skill ?? "" },
    goal: { id: goal?.id ?? "", name: goal?.name ?? "" },
    priority: envelope.priority ?? "",
    confidence: envelope.confidence,
    rollback: { reversible: envelope.rollback?.reversible },
  };
}

/** Objects are `dyn` rather than `map`, which spares the library checking their type on every read. */
export const VARIABLES: Record<string, { type: string; read(facts: Facts): unknown }> = {
  action: { type: "dyn", read: ({ envelope }) => envelope.action },
  record: { type: "dyn", read: ({ envelope }) => envelope.affected_record ?? {} },
  evidence: { type: "list", read: ({ envelope }) => envelope.source_evidence ?? [] },
  changes: { type: "list", read: ({ envelope }) => envelope.changes ?? [] },
  agent: { type: "string", read: ({ agent }) => agent },
  tenant: { type: "dyn", read: ({ tenant }) => tenant },
  claimed: { type: "dyn", read: claimsOf },
};

const converted = new WeakMap<object, unknown>();
const given = new WeakMap<Facts, Record<string, unknown>>();

/** An action may be megabytes, so it is converted once, however often it is classified. */
function convert(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (!converted.has(value)) converted.set(value, toCel(value));
  return converted.get(value);
}

/** Each variable is converted when a rule first reads it, and shared by all later rules. */
export function valuesOf(facts: Facts, names: readonly string[]): Record<string, unknown> {
  let values = given.get(facts);
  if (!values) {
    values = {};
    given.set(facts, values);
  }
  for (const name of names) values[name] ??= convert(VARIABLES[name]?.read(facts));
  return values;
}
