import { stringifyJson } from "../../core/json/stringify";
import { settingsOfFormat1 } from "./settings-of-format-1";

// Takes what release 0.1 stored to format 2. It imports no type of today's, because those will move on.

interface Proposal1 {
  status: string;
  note: string | null;
  decision: { verdict: string; reason: string | null } | null;
  revision: { number: number; executor: string; target: string };
  attempts: { revision: number; isReceived?: true }[];
  tries: number;
  runAt: number | null;
}

/** One table, whose other fields are those of a step. */
interface Plan1 {
  salt: string;
  isUndo: boolean;
  address: string;
  receiptTable: string;
  table: string;
  rows: object[];
  keys: string[];
  leftOut: string[];
}

/** `runAt` meant whatever came next in that status, on that kind of target. */
function nextStepOf({ runAt: at, status, note, decision, revision, attempts }: Proposal1) {
  if (at === null) return null;
  if (status === "approved") return { type: "start", at, blockedBy: note === decision?.reason ? null : note };
  const isReceived = attempts.some((attempt) => attempt.revision === revision.number && attempt.isReceived);
  if (status === "executing" || isReceived) return { type: "lease_ends", at };
  return { type: revision.executor === "sql" ? "read_receipt" : "resend", at };
}

export const FROM_FORMAT_1 = {
  proposal(old: Proposal1) {
    const { attempts, tries, runAt: _runAt, ...rest } = old;
    const { executor: kind, target: _fingerprint, ...revision } = old.revision;
    return {
      ...rest,
      revision: { ...revision, kind, isRead: kind !== "agent" && kind !== "http" },
      execution: { attempts, tries, next: nextStepOf(old) },
      ...(old.decision?.verdict === "approve" && { wasApproved: true }),
      // Its bucket says so: format 1 asked for attention from the moment of approval.
      ...(old.status === "approved" && { isOverdue: true }),
    };
  },

  bucket: ({ ballot, ...rest }: { ballot: unknown }) => ({ ...rest, approvalState: ballot }),

  "sql plan"({ salt, isUndo, address, receiptTable, leftOut, keys, rows, ...step }: Plan1) {
    const planned = rows.map((row, index) => ({ ...row, key: keys[index] }));
    return {
      ...{ salt, isUndo, address, receiptTable, showsCascades: false },
      steps: [{ ...step, rows: planned, from: {}, amounts: {}, loose: [] }],
      // These had only their keys as the database spells them, which will do for a name.
      leftOut: leftOut.map((key) => ({ table: step.table, key, name: `${step.table} ${JSON.parse(key).join(", ")}` })),
    };
  },

  settings: ({ text }: { text: string }) => ({ parsed: stringifyJson(settingsOfFormat1(text)) }),
};

const CHECKSUMS = {
  sqlite: "sha256:1e8b823703d418e000ee169aa0b9a527923e874779cd4972f90db1a9a7e7ba1e",
  postgresql: "sha256:c63c10a7ab3350c5665408396358f2e61abf4e1eb0bfb77962c6062616b74df7",
};

const TABLES = [
  "Agent",
  "Charge",
  "Content",
  "Delivery",
  "Event",
  "File",
  "FileVersion",
  "Installation",
  "Lane",
  "Link",
  "Member",
  "Presence",
  "Proposal",
  "Revision",
  "Search",
  "Secret",
  "Session",
  "Settings",
  "Shelf",
  "Sighting",
  "Tally",
  "Token",
  "Touch",
  "User",
  "Workspace",
];

/** Format 1 recorded only the number of its migration. */
export function firstMigrationOn(provider: keyof typeof CHECKSUMS) {
  return { version: 1, name: "001-initial", checksum: CHECKSUMS[provider], tables: JSON.stringify(TABLES) };
}
