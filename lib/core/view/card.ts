import type { Envelope } from "../envelope/envelope";
import type { Plan } from "../envelope/plan";
import type { AuditEvent } from "../event";
import type { JsonObject } from "../json/value";
import type { KindTraits } from "../targets/traits";
import type { ChangeComparison } from "./compare-changes";
import type { ProposalView } from "./detail";
import type { ProposalSummary } from "./summary";

/** What the agent said about its proposal, with shorthands and blanks read as the server read them. */
export type Stated = Pick<
  Envelope,
  "actor" | "goal" | "reason" | "confidence" | "priority" | "source_evidence" | "rollback" | "log_destination"
> &
  Pick<Envelope, "summary" | "affected_record" | "policy_decision" | "approval" | "risk_class">;

export type Mention = Pick<ProposalSummary, "id" | "status" | "title">;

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
  withdraws: Mention | null;
  /** The latest proposal to undo this one, unless that was turned down. */
  undoneBy: (Mention & { isPartial: boolean }) | null;
  /** Why an executed proposal cannot be undone now; null when it can, or has not run. */
  cannotUndo: string | null;
  /** Why a renewal or an edit would be refused, whatever it held. */
  cannotRevise: string | null;
  /** What an edit starts from. After a rebase, that is no longer the envelope's action. */
  editableAction: JsonObject | null;
  rows: {
    /** The rows that this person has unticked, by name. */
    unticked: string[];
    /** On a stale proposal, those to leave out if the rest is approved as it was read. */
    moved: string[];
    /** The other reviewers who have unticked some. */
    untickedBy: string[];
    /** Why they cannot tick or untick any now. */
    lockedBecause: string | null;
    /** The rows that reviewers have left out of this revision. */
    leftOut: string[];
  };
  timeline: AuditEvent[];
  /** Why this person cannot approve, or act at all; null when they can. */
  cannotApprove: string | null;
  cannotAct: string | null;
  hasApproved: boolean;
  /** This person has not had this revision on screen, and a later one may be compared with it. */
  isUnseen: boolean;
  /** Other proposals for the same record or action that are open, or were rejected lately. */
  related: (Mention & { shares: "record" | "action" })[];
  /** The revision to compare with: the one this person last saw, or else the one before this. */
  earlier: { revision: number; seen: boolean; envelope: JsonObject; changes: ChangeComparison | null } | null;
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
