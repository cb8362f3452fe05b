import type { Json } from "../json/value";
import { isNumber, isObject } from "../json/value";
import { LIMITS } from "../limits";
import type { ReadEvidence } from "../targets/staging";
import { storable } from "../text";
import type { Envelope } from "./envelope";
import { thingOf } from "./touched";

/** Room for the keys of 10,000 rows. */
const LONGEST = 600_000;
/** Of an action's values, which may be whole files. */
const LONGEST_ACTION = 100_000;

function* textsIn(value: Json): Generator<string> {
  if (isObject(value) || Array.isArray(value)) for (const item of Object.values(value)) yield* textsIn(item);
  else if (typeof value === "string" || isNumber(value)) yield String(value);
}

function joined(texts: Iterable<string | undefined>, longest: number): string {
  const distinct = new Set<string>();
  let length = 0;
  for (const text of texts) {
    if (!text || distinct.has(text)) continue;
    distinct.add(text.slice(0, longest - length));
    length += text.length + 1;
    if (length >= longest) break;
  }
  return [...distinct].join(" ");
}

/** The text that a search looks through. Only those who may read a proposal can find it. */
export function searchableIn(envelope: Envelope, read: ReadEvidence[]): string {
  const { summary, reason, action, affected_record: record, source_evidence: cited = [], changes = [] } = envelope;
  const parts = [
    summary?.slice(0, LIMITS.noteLength),
    reason?.slice(0, LIMITS.noteLength),
    record?.id,
    record?.name,
    joined(textsIn(action), LONGEST_ACTION),
    ...changes.map((change) => thingOf(change)?.id),
    ...cited.flatMap(({ type, id, summary, url }) => [type, id, summary, url]),
    joined(textsIn(read.map(({ rows }) => rows)), LONGEST_ACTION),
  ];
  return storable(joined(parts, LONGEST));
}
