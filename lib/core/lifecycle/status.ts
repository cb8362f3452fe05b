export const STATUSES = [
  "pending",
  "needs_revision",
  "approved",
  "executing",
  "unknown",
  "stale",
  "expired",
  "failed",
  "executed",
  "rejected",
  "denied",
  "withdrawn",
] as const;
export type Status = (typeof STATUSES)[number];

/** Where each status may lead within one revision. */
const MOVES: Record<Status, readonly Status[]> = {
  pending: ["approved", "rejected", "needs_revision", "expired", "withdrawn", "stale", "denied"],
  needs_revision: ["rejected", "expired", "withdrawn"],
  approved: ["executing", "stale", "expired", "withdrawn", "rejected", "denied", "needs_revision", "pending"],
  executing: ["executed", "failed", "unknown", "stale", "approved"],
  unknown: ["executed", "failed"],
  stale: ["withdrawn"],
  expired: ["withdrawn"],
  failed: ["withdrawn"],
  executed: [],
  rejected: [],
  denied: [],
  withdrawn: [],
};

export function canMove(from: Status, to: Status): boolean {
  return MOVES[from].includes(to);
}

/** In these it may yet run, so whatever it rests on still matters. */
export function isAwaitingExecution(status: Status): boolean {
  return status === "pending" || status === "approved";
}

/** Nothing has run in these, so a new revision can start over. */
export const REVISABLE: readonly Status[] = ["pending", "needs_revision", "approved", "stale", "expired", "failed"];

/** What a key with the `execute` scope may read of other agents' proposals. */
export const CLEARED: readonly Status[] = ["approved", "executing", "unknown", "executed", "failed"];

/** After these, a changed envelope may take over the idempotency key. */
export const TURNED_DOWN: readonly Status[] = ["rejected", "denied", "withdrawn"];

export type StatusCounts = Partial<Record<Status, number>>;
