import { stringifyJson } from "../json/stringify";
import type { ReadEvidence } from "../targets/staging";
import { storable } from "../text";
import type { Envelope } from "./envelope";
import { thingOf } from "./touched";

const LONGEST = 200_000;

/** The text that a search looks through. It takes no value from the action or the changes, which may hold secrets. */
export function searchableIn(
  { summary, affected_record: record, source_evidence: cited = [], changes = [] }: Envelope,
  read: ReadEvidence[],
): string {
  const parts = [
    summary,
    record?.id,
    record?.name,
    ...cited.flatMap(({ type, id, summary, url }) => [type, id, summary, url]),
    ...changes.map((change) => thingOf(change)?.id),
    ...read.flatMap(({ rows }) =>
      rows.flatMap((row) =>
        Object.values(row).map((value) => (typeof value === "string" ? value : stringifyJson(value))),
      ),
    ),
  ];
  return storable([...new Set(parts)].join(" ").slice(0, LONGEST));
}
