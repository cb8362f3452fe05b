import type { Door, Identity } from "./actor";
import type { JsonObject } from "./json/value";

const PROPOSAL_EVENTS = [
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
] as const;
export type ProposalEventType = (typeof PROPOSAL_EVENTS)[number];

export const EVENT_TYPES = [
  ...PROPOSAL_EVENTS,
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

/** Something that happened, before the log gives it a number, a time and a hash. */
export interface NewEvent {
  type: EventType;
  actor: Identity;
  door: Door | null;
  proposal?: number;
  tenant?: string | null;
  data: JsonObject;
}

export interface AuditEvent extends Omit<NewEvent, "proposal" | "tenant"> {
  proposal: number | null;
  seq: number;
  at: string;
}

/** Text that an event names by hash only, because it may hold a payload. */
export interface Content {
  hash: string;
  text: string;
}
