import type { Envelope } from "../envelope/envelope";
import type { Plan } from "../envelope/plan";
import type { AuditEvent } from "../event";
import type { JsonObject } from "../json/value";
import type { KindTraits } from "../targets/traits";
import type { ProposalView } from "./detail";
import type { ProposalSummary } from "./summary";

/** What the agent said about its proposal, with shorthands and blanks read as the server read them. */
export type Stated = Pick<
  Envelope,
  "actor" | "goal" | "reason" | "confidence" | "priority" | "source_evidence" | "rollback" | "log_destination"
> &
  Pick<Envelope, "summary" | "affected_record" | "policy_decision" | "approval" | "risk_class">;

/** All that the browser needs to show one proposal to one person. */
export interface Card {
  proposal: ProposalView;
  /** Differs whenever the proposal, or anyone's access to it, has changed. */
  version: string;
  /** What its kind of target can do. */
  traits: KindTraits;
  stated: Stated;
  /** The envelope's `plan`, if it has the shape of one. */
  plan: Plan | null;
  /** The proposal that this one would withdraw. */
  withdraws: Pick<ProposalSummary, "id" | "status" | "title"> | null;
  timeline: AuditEvent[];
  /** Why this person cannot approve, or act at all; null when they can. */
  cannotApprove: string | null;
  cannotAct: string | null;
  hasApproved: boolean;
  /** This person has not had this revision on screen, and a later one may be compared with it. */
  isUnseen: boolean;
  /** Other proposals for the same record that are open, or were rejected lately. */
  related: Pick<ProposalSummary, "id" | "status" | "title">[];
  /** The revision to compare with: the one this person last saw, or else the one before this. */
  earlier: { revision: number; seen: boolean; envelope: JsonObject } | null;
}

/** Whether anyone is at the other end. */
export interface Presence {
  isWaiting: boolean;
  callsBack: boolean;
  seenAt: string;
}

/** What a card asks for often, since it costs far less than the card. */
export interface CardStatus {
  version: string;
  presence: Presence;
}
