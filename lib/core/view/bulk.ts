import type { Change, RowChange } from "../envelope/changes";
import type { Envelope } from "../envelope/envelope";
import { leavesOf, pathText } from "../json/leaves";
import { stringifyJson } from "../json/stringify";
import type { JsonObject } from "../json/value";
import { fieldOf } from "../json/value";
import type { Status } from "../lifecycle/status";
import { plural, shorten } from "../text";
import { columnsOf, describeRows, nameOfRow, positionsOf } from "./rows";

export const BULK_MOVES = ["approve", "reject", "renew", "withdraw"] as const;
export type BulkMove = (typeof BULK_MOVES)[number];

/** The statuses that each move is for. */
export const BULK_STATUSES: Record<BulkMove, readonly Status[]> = {
  approve: ["pending"],
  reject: ["pending", "needs_revision", "approved"],
  renew: ["stale", "expired", "failed"],
  withdraw: ["stale", "expired", "failed"],
};

/** A proposal as it was listed when it was ticked. */
export interface BulkItem {
  id: number;
  hash: string;
  status: Status;
}

/** All that an approval in bulk shows of one proposal. */
export type ShownAction = {
  /** Every field of the action, by path. */
  fields: JsonObject;
  /** Its diff in a sentence, if it has one. */
  change: string | null;
  /** Where the rows that this reviewer has unticked stand. */
  leaveOut: number[];
  /** Other proposals that are open for the same record. */
  sameRecord?: number[];
};

export interface BulkLine {
  id: number;
  title: string;
  group: string;
  runsOnServer: boolean;
  /** Why the move passes over it; null when it does not. */
  leftOutBecause: string | null;
  shown: ShownAction | null;
}

export interface BulkResult {
  id: number;
  /** Null when the move was made. */
  refusal: string | null;
  status: Status | null;
}

export function groupNameOf(agent: string, target: string, operation: string): string {
  return `${agent} · ${target} › ${operation}`;
}

const MOST_FIELDS = 10;
const LONGEST_VALUE = 120;
const ROWS_NAMED = 5;

/** An action as one line of a table, or why it cannot be shown so. */
export function actionAsLine(envelope: Envelope, unticked: readonly string[], isRead: boolean): ShownAction | string {
  const { action, plan, changes = [] } = envelope;
  if (plan) return "A plan does not fit in a table.";
  if (changes.some(({ kind }) => kind === "file")) return "A file's diff does not fit in a table.";
  const leaves = leavesOf(action).filter(({ path }) => path.length > 0);
  if (leaves.length > MOST_FIELDS) return `Its action has more than ${MOST_FIELDS} fields.`;
  const long = leaves.find(({ value }) => stringifyJson(value).length > LONGEST_VALUE);
  if (long) return `Its field ${shorten(pathText(long.path), 60)} is too long for a table.`;

  const leaveOut = positionsOf(unticked, changes);
  if (leaveOut.length > 0 && leaveOut.length === changes.length) return "You have unticked all of its rows.";
  const omitted = new Set(leaveOut);
  const kept = changes.filter((_change, position) => !omitted.has(position));
  const rows = kept.filter((change) => change.kind === "row");
  // Where the server has read the rows, they are what runs.
  if (isRead && new Set(rows.map(({ table }) => table)).size > 1) return "It changes several tables.";
  if (isRead && writtenIn(rows).some(([, values]) => values.length > 1)) return "Its rows each get their own values.";
  const parts = [
    describeChanges(kept),
    omitted.size > 0 && `${plural(omitted.size, "row")} that you unticked left out`,
  ];
  return {
    fields: Object.fromEntries(leaves.map(({ path, value }) => [pathText(path), value])),
    change: parts.filter(Boolean).join("; ") || null,
    leaveOut,
  };
}

/** Each column that is written, with the different things that are done to it. */
function writtenIn(rows: RowChange[]): [column: string, values: string[]][] {
  return columnsOf(rows).changed.map((column) => {
    const values = rows.flatMap(({ after, amounts }) => {
      const [amount, value] = [fieldOf(amounts ?? null, column), fieldOf(after, column)];
      return amount ? String(amount) : value === undefined ? [] : `→ ${stringifyJson(value)}`;
    });
    return [column, [...new Set(values)]];
  });
}

function describeChanges(changes: Change[]): string {
  const rows = changes.filter((change) => change.kind === "row");
  const values = changes.length > rows.length && `${plural(changes.length - rows.length, "value")} changed`;
  if (rows.length === 0) return values || "";
  const more = rows.length > ROWS_NAMED ? ", …" : "";
  const written = writtenIn(rows).flatMap(([column, distinct]) =>
    distinct.length === 0 ? [] : `${column} ${distinct.length === 1 ? distinct : `→ ${distinct.length} values`}`,
  );
  return [`${describeRows(rows)} (${rows.slice(0, ROWS_NAMED).map(nameOfRow).join("; ")}${more})`, ...written, values]
    .filter(Boolean)
    .join("; ");
}
