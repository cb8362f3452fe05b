import type { Door, Identity } from "./actor";
import type { EventData } from "./event-data";

/** The order is that of the audit page's filter. */
export const EVENT_TYPES = [
  "proposal.created",
  "proposal.revised",
  "proposal.commented",
  "proposal.reclassified",
  "proposal.escalated",
  "proposal.expiring",
  "proposal.approval_added",
  "proposal.approved",
  "proposal.approval_revoked",
  "proposal.reopened",
  "proposal.changes_requested",
  "proposal.context_requested",
  "proposal.rejected",
  "proposal.denied",
  "proposal.withdrawn",
  "proposal.expired",
  "proposal.stale",
  "proposal.rechecked",
  "proposal.deferred",
  "proposal.claimed",
  "proposal.received",
  "proposal.resent",
  "proposal.executed",
  "proposal.failed",
  "proposal.unknown",
  "proposal.resolved",
  "proposal.late_result",
  "proposal.restored",
  "file.created",
  "file.edited",
  "file.deleted",
  "workspace.created",
  "workspace.renamed",
  "workspace.restored",
  "member.invited",
  "member.invite_cancelled",
  "member.added",
  "member.role_changed",
  "member.removed",
  "member.reset_issued",
  "member.password_changed",
  "member.linked",
  "session.signed_in",
  "session.sign_in_failed",
  "session.ended",
  "key.created",
  "key.rotated",
  "key.revoked",
  "token.created",
  "token.revoked",
  "settings.applied",
  "secret.set",
  "target.prepared",
  "webhook.tested",
  "delivery.resent",
  "audit.exported",
] as const;

export type EventType = (typeof EVENT_TYPES)[number];

/** Checking `type` narrows `data`. */
export type TypedData<Type extends EventType = EventType> = {
  [One in Type]: { type: One; data: EventData[One] };
}[Type];

export interface Author {
  actor: Identity;
  door: Door | null;
}

/** Something that happened, before the log gives it a number, a time and a hash. */
export type NewEvent<Type extends EventType = EventType> = TypedData<Type> &
  Author & { proposal?: number; tenant?: string | null };

export type AuditEvent<Type extends EventType = EventType> = TypedData<Type> &
  Author & { proposal: number | null; seq: number; at: string };

/** Narrows to the events about one noun. */
export function isAbout<Event extends TypedData, Noun extends "proposal" | "file">(
  event: Event,
  noun: Noun,
): event is Extract<Event, { type: `${Noun}.${string}` }> {
  return event.type.startsWith(`${noun}.`);
}

/** Text that an event names by hash only, because it may hold a payload. */
export interface Content {
  hash: string;
  text: string;
}
