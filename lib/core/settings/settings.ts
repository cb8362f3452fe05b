import type { FolderMode } from "../files/folders";
import type { JsonPath } from "../json/leaves";
import type { Outcome } from "../policy/outcome";

// A settings document as it is stored: checked, with one spelling for each value, and with defaults filled in.
// These types are written out, so that a change to the input schema cannot change the stored shape unnoticed.

export type Settings = {
  default: "require_approval" | "deny";
  groups: Record<string, string[]>;
  rules: RuleSettings[];
  targets: Record<string, TargetSettings>;
  capabilities: Record<string, Capability>;
  sources: Record<string, SourceSettings>;
  folders: Record<string, FolderMode>;
  inbox: { commit: CommitMode };
  webhooks: Record<string, WebhookSettings>;
  callbacks: CallbackSettings[];
  slack: { secret: string } | null;
};

/** Lengths of time are milliseconds, `when` and `sum` are CEL, and `max` is a decimal. */
export type RuleSettings = {
  name: string;
  target?: string[];
  operation?: string[];
  when?: string;
  outcome: Outcome;
  reason?: string;
  risk?: string;
  approvers?: string[];
  approvals?: number;
  independent?: boolean;
  expires_in?: number;
  escalate_after?: { time: number; to: string[] };
  rechecks?: { condition: string; source?: string }[];
  limit?: { count?: number; sum?: string; max?: string; per: number };
  settle?: boolean;
};

export type CommitMode = "auto" | "manual";

/** Each kind of target adds fields of its own. */
export type TargetSettings = { kind: string; commit?: CommitMode };

/** Its `kind` is that of its target, and each kind adds fields of its own. */
export type Capability = {
  kind: string;
  target: string;
  description?: string;
  summary?: string;
  args: Record<string, string>;
  late_args: Record<string, string>;
  agents?: string[];
  commit: CommitMode;
  completion_tool?: string;
};

type QuerySource = { kind: "sql"; target: string; conditions: Record<string, string> };
export type HttpSource = { kind: "http"; url: string; secret: string; timeout: number };
export type SourceSettings = QuerySource | HttpSource;

export type WebhookSettings = { url: string; secret: string; events?: string[] };
export type CallbackSettings = { prefix: string; secret: string };

export const NO_SETTINGS: Settings = {
  default: "require_approval",
  groups: {},
  rules: [],
  targets: {},
  capabilities: {},
  sources: {},
  folders: {},
  inbox: { commit: "auto" },
  webhooks: {},
  callbacks: [],
  slack: null,
};

/** A mistake in a settings document. */
export interface Problem {
  path: JsonPath;
  message: string;
}
