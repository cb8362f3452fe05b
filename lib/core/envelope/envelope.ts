import type { Json, JsonObject } from "../json/value";
import { isNumber, isObject } from "../json/value";
import { foldWord, isBlank, numberAsId } from "../spelling";
import { parseInstant } from "../time";
import type { Change } from "./changes";

/**
 * Turns an envelope that was once accepted into the values that the server acts on. It checks nothing, so an input
 * rule that comes later cannot make a stored proposal unreadable. New envelopes go through it too, so rules see the
 * same values at intake as they do a year on.
 */
export function readEnvelope(json: JsonObject) {
  const target = objectIn(json.target_system) ?? {};
  return {
    target_system: { name: foldWord(String(target.name)), operation: foldWord(String(target.operation)) },
    action: objectIn(json.action) ?? {},
    proposal_id: idIn(json.proposal_id),
    idempotency_key: idIn(json.idempotency_key),
    summary: textIn(json.summary),
    reason: textIn(json.reason),
    confidence: ifGiven(json.confidence, (confidence) => Number(String(confidence))),
    priority: idIn(json.priority),
    risk_class: wordIn(json.risk_class),
    actor: fieldsOf(shorthand(json.actor, "id"), { type: textIn, id: idIn, skill: textIn }),
    goal: fieldsOf(shorthand(json.goal, "name"), { id: idIn, name: textIn, owner: textIn }),
    affected_record: fieldsOf(json.affected_record, { type: idIn, id: idIn, name: textIn }),
    policy_decision: fieldsOf(json.policy_decision, { status: wordIn, reason: textIn }),
    approval: fieldsOf(json.approval, {
      owner_role: wordIn,
      owner: idIn,
      status: wordIn,
      expires_at: (time) => ifGiven(time, (text) => parseInstant(String(text))),
      notes: textIn,
    }),
    rollback: fieldsOf(json.rollback, { reversible: (value) => ifGiven(value, Boolean), mitigation: textIn }),
    log_destination: fieldsOf(json.log_destination, { type: textIn, record: idIn }),
    source_evidence: listIn(json.source_evidence)?.map(
      (item) => fieldsOf(shorthand(item, "summary"), { type: textIn, id: idIn, summary: textIn, url: textIn }) ?? {},
    ),
    state_rechecks: listIn(json.state_rechecks)
      ?.filter(isObject)
      .map(({ condition, source }) => ({ condition: String(condition).trim(), source: wordIn(source) })),
    changes: listIn(json.changes)?.filter(isObject).map(readChange),
    plan: objectIn(json.plan),
    callback_url: ifGiven(json.callback_url, (url) => new URL(String(url).trim()).href),
    metadata: objectIn(json.metadata),
  };
}

export type Envelope = ReturnType<typeof readEnvelope>;

type Given = Json | undefined;

function ifGiven<Value>(value: Given, read: (value: Json) => Value): Value | undefined {
  return value === undefined || isBlank(value) ? undefined : read(value);
}

const textIn = (value: Given) => ifGiven(value, String);
const wordIn = (value: Given) => ifGiven(value, (word) => foldWord(String(word)));
const idIn = (value: Given) => ifGiven(value, (id) => (isNumber(id) ? numberAsId(String(id)) : String(id)));
const objectIn = (value: Given) => (isObject(value) ? value : undefined);
const listIn = (value: Given) => (Array.isArray(value) ? value : undefined);

/** A plain string or number stands for an object's main field. */
function shorthand(value: Given, main: string): Given {
  return ifGiven(value, (given) => (isObject(given) ? given : { [main]: String(given) }));
}

/** Fields with no reader stay as they were sent, since rules may read them. */
function fieldsOf<Readers extends Record<string, (value: Given) => unknown>>(value: Given, readers: Readers) {
  if (!isObject(value)) return undefined;
  const { __proto__: _notAField, ...fields }: Record<string, unknown> = value;
  for (const [name, read] of Object.entries(readers)) {
    if (Object.hasOwn(value, name)) fields[name] = read(value[name]);
  }
  return fields as { [Name in keyof Readers]?: ReturnType<Readers[Name]> };
}

/** A missing side is a null side: Go and Python clients often leave nulls out. */
function readChange({ kind, table, key, path, label, before = null, after = null }: JsonObject): Change {
  if (kind === "row") {
    const sides = { before: objectIn(before) ?? null, after: objectIn(after) ?? null };
    return { kind, table: String(table), key: objectIn(key) ?? {}, ...sides };
  }
  if (kind !== "file") return { kind: "json", label: textIn(label) ?? "Value", before, after };
  const textOf = (side: Json) => (side === null ? null : String(side));
  return { kind, path: String(path), before: textOf(before), after: textOf(after) };
}
