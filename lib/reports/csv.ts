import { stringify } from "csv-stringify/sync";
import type { JsonObject } from "../core/json/value";
import { shorten, storable } from "../core/text";
import { typedDataOf } from "../store/chain";
import type { Entry } from "./contents";

/** A spreadsheet cell holds 32,767 characters, and spills the rest into rows of its own. */
const CELL_LENGTH = 32_000;

/** What a spreadsheet would run, also after blanks or in full-width forms. */
const FORMULA = /^[\t\r\n]|^[\s\p{Cf}\p{Cc}]*[=+\-@＝＋－＠]/u;

const COLUMNS = [
  "seq",
  "time_utc",
  "type",
  "actor_type",
  "actor",
  "door",
  "proposal",
  "revision",
  "title",
  "status",
  "reason",
];
const TRAILING_COLUMNS = ["tenant", "details", "revision_hash", "event_hash"];
const CONTENT_COLUMNS = ["content", "attachment", "outcome"] as const;

function inert(value: string): string {
  const fitted =
    value.length > CELL_LENGTH
      ? `${shorten(value, CELL_LENGTH)} [cut to fit a cell; the JSONL export has all of it]`
      : value;
  return storable(FORMULA.test(fitted) ? `'${fitted}` : fitted);
}

function rows(records: unknown[][]): string {
  return stringify(records, { record_delimiter: "windows", quoted_string: true, cast: { string: inert } });
}

/** Without the byte order mark, Excel reads UTF-8 as the local code page. */
export function csvHeader(withContent: boolean): string {
  return `\ufeff${[...COLUMNS, ...TRAILING_COLUMNS, ...(withContent ? CONTENT_COLUMNS : [])].join(",")}\r\n`;
}

export function csvRows(entries: Entry[], withContent: boolean): string {
  return rows(
    entries.map(({ event, extras }) => {
      const data: JsonObject = typedDataOf(event).data;
      const { revision, title, status, reason, hash, ...details } = data;
      return [
        ...[event.seq, event.at.toISOString(), event.type, event.actorType, event.actor, event.door],
        ...[event.proposalId, revision, title, status, reason, event.tenant],
        ...[Object.keys(details).length > 0 ? JSON.stringify(details) : null, hash, event.hash],
        ...(withContent ? CONTENT_COLUMNS.map((column) => extras[column]) : []),
      ];
    }),
  );
}
