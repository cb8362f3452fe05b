import type { Role, Scope } from "./actor";
import type { ExecutionOutcome, Receipt } from "./lifecycle/execution";
import type { Follows } from "./lifecycle/proposal";
import type { Status } from "./lifecycle/status";
import type { Outcome } from "./policy/outcome";

// What each type of event holds. Users read these names in exports and webhooks, so they only ever gain fields.

/** Every event of a proposal says where the proposal then stood. */
type AboutProposal = {
  revision: number;
  hash: string;
  title: string;
  status: Status;
  /** This event ended a wait, so the proposal's `callback_url` is called. */
  calls_back?: true;
};

export type ClassificationData = {
  policy: Outcome;
  rules: string[];
  settings_version: number;
  risk: string;
  expires_at: string;
};

export type RecheckData = { rechecks?: { condition: string; passed: boolean | null }[] };

export type DecisionData = { reason: string | null; waited_ms?: number; in_bulk?: true };

export type OutcomeData = Attached & { outcome: ExecutionOutcome; receipt?: Receipt };

/** `content_hash` names a value that is kept beside the log. */
type Attached = { content_hash?: string };
type Reason = { reason: string };

/** Without the fields that all of them have. */
export interface ProposalEventData {
  "proposal.created": ClassificationData & { target: string; operation: string; follows?: Follows };
  "proposal.revised": ClassificationData & {
    changed: boolean;
    replaces: string;
    operation: string;
    previous_operation?: string;
    left_out?: number;
    put_back?: number;
  };
  "proposal.commented": { text: string };
  "proposal.reclassified": ClassificationData & Reason;
  "proposal.escalated": { rule: string | null; to: string[] };
  "proposal.expiring": { expires_at: string };
  "proposal.approval_added": DecisionData;
  "proposal.approved": DecisionData & {
    approvers?: string[];
    /** The proposal had been approved before, and lost that approval. */
    again?: true;
  };
  "proposal.approval_revoked": DecisionData;
  "proposal.reopened": Reason;
  "proposal.changes_requested": DecisionData & { operation: string };
  "proposal.context_requested": Reason;
  "proposal.rejected": DecisionData;
  "proposal.denied": Reason;
  "proposal.withdrawn": { reason: string | null };
  "proposal.expired": { was: Status };
  "proposal.stale": Reason & RecheckData & Attached;
  "proposal.rechecked": RecheckData;
  "proposal.deferred": Reason;
  "proposal.claimed": RecheckData & Attached & { lease_until: string };
  "proposal.received": { lease_until: string };
  "proposal.resent": RecheckData;
  "proposal.executed": OutcomeData & RecheckData;
  "proposal.failed": OutcomeData;
  "proposal.unknown": OutcomeData | (Reason & RecheckData);
  "proposal.resolved": Reason & { outcome: "succeeded" | "failed" };
  /** It names the revision that the result is for, which need not be the current one. */
  "proposal.late_result": OutcomeData & Pick<AboutProposal, "revision" | "hash">;
  "proposal.restored": Reason;
}

export type ProposalEventType = keyof ProposalEventData;

type FileData = Attached & { path: string; version: number };
type Email = { email: string };
type Name = { name: string };
type TokenData = Email & Name & { id: string };

export type EventData = { [Type in ProposalEventType]: AboutProposal & ProposalEventData[Type] } & {
  "file.created": FileData;
  "file.edited": FileData;
  "file.deleted": FileData;
  "workspace.created": Name & { slug: string };
  "workspace.renamed": Name;
  "workspace.restored": { from: string; members: string[]; keys: string[]; tokens: string[] };
  "member.invited": Email & { role: Role };
  "member.invite_cancelled": Email;
  "member.added": Email & { role: Role };
  "member.role_changed": Email & { role: Role; was: Role };
  "member.removed": Email & { was: Role };
  "member.reset_issued": Email;
  "member.password_changed": Email;
  "member.linked": Email & { identity: [issuer: string, subject: string] };
  "session.signed_in": { address: string; through?: string };
  "session.sign_in_failed": { address: string };
  "session.ended": Record<never, never>;
  "key.created": { agent: string; scopes: Scope[]; tenant: string | null; principal: string | null };
  "key.rotated": { agent: string };
  "key.revoked": { agent: string };
  "token.created": TokenData;
  "token.revoked": TokenData;
  "settings.applied": Attached & { version: number; rules: number };
  "secret.set": Name;
  "target.prepared": Name;
  "webhook.tested": Name;
  "delivery.resent": { kind: string; receiver: string; event: number };
  "audit.exported": {
    format: string;
    content: boolean;
    from?: string;
    to?: string;
    type?: string;
    actor?: string;
    proposal?: number;
  };
};
