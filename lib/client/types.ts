export type Fields = Record<string, unknown>;

export type Status =
  | "pending"
  | "needs_revision"
  | "approved"
  | "executing"
  | "unknown"
  | "stale"
  | "expired"
  | "failed"
  | "executed"
  | "rejected"
  | "denied"
  | "withdrawn";

export type Outcome = "succeeded" | "failed" | "unknown";
export type Verdict = "approve" | "reject" | "request_changes" | "revoke";
export type Identity = { type: "user"; email: string } | { type: string; name: string };

export type Change =
  | { kind: "row"; table: string; key: Fields; before: Fields | null; after: Fields | null }
  | { kind: "file"; path: string; before: string | null; after: string | null }
  | { kind: "json"; label?: string; before: unknown; after: unknown };

/** The optional fields of an envelope. */
export interface Details {
  summary?: string;
  reason?: string;
  idempotency_key?: string | number;
  proposal_id?: string | number;
  affected_record?: { type?: string; id?: string | number | bigint; name?: string };
  changes?: Change[];
  source_evidence?: { type?: string; id?: string | number; summary?: string; url?: string }[];
  state_rechecks?: { condition: string; source?: string }[];
  risk_class?: string;
  confidence?: number;
  priority?: string | number;
  goal?: string | Fields;
  actor?: string | Fields;
  approval?: { owner_role?: string; owner?: string; expires_at?: string; notes?: string };
  policy_decision?: { status?: string; reason?: string };
  rollback?: { reversible?: boolean; mitigation?: string };
  log_destination?: { type?: string; record?: string | number };
  callback_url?: string;
  plan?: Plan;
  metadata?: Fields;
}

export interface Envelope<Action extends object = Fields> extends Details {
  target_system: { name: string; operation: string };
  action: Action;
}

export interface Plan {
  summary: string;
  affectedFiles?: { path: string; action: "create" | "modify" | "delete"; reason?: string }[];
  changes?: { file?: string; location?: string; currentCode?: string; proposedChange: string; reasoning?: string }[];
  risks?: { description: string; severity?: string; mitigation?: string }[];
  alternatives?: { description: string; tradeoffs?: string }[];
}

export interface Attestation {
  condition: string;
  passed: boolean;
  detail?: string;
}

export interface Execution {
  outcome: Outcome | null;
  result: unknown;
  by: Identity;
  started_at: string;
  finished_at: string | null;
  receipt: { table: string; id: string } | null;
}

export interface ProposalSummary {
  id: number;
  handle: string;
  url: string;
  status: Status;
  revision: number;
  hash: string;
  title: string;
  agent: string;
  edited: boolean;
  executor: "agent" | "server";
  expires_at: string | null;
}

export interface Proposal extends ProposalSummary {
  status_reason: string | null;
  /** When the server will run it unasked. */
  runs_at: string | null;
  envelope: Envelope;
  changes: Change[];
  policy_decision: { status: string; reason: string; rules: string[] };
  decision: { verdict: Verdict; reason: string | null; at: string; by: Identity } | null;
  rechecks: { condition: string; source: string | null; answered_by: "executor" | "server" }[];
  comments: { text: string; at: string; by: Identity }[];
  execution: Execution | null;
  /** One sentence that tells a model what to do now. */
  next: string;
}
