import type Big from "big.js";
import type { Envelope } from "../envelope/envelope";
import type { Folders } from "../files/folders";
import type {
  CallbackSettings,
  Capability,
  SourceSettings,
  TargetSettings,
  WebhookSettings,
} from "../settings/settings";
import type { Outcome } from "./outcome";

/** What a rule may look at. */
export interface Facts {
  envelope: Envelope;
  agent: string;
  tenant: string | null;
  /** The server read `changes` from the target. */
  isRead?: boolean;
  /** An edit has removed the diff, so nothing is known of `changes`: they are not simply none. */
  diffOutdated?: boolean;
  /** The agent's key has the scope `files:write`. */
  writesFiles?: boolean;
}

export interface Recheck {
  condition: string;
  source: string | null;
}

/** Why an expression had no answer for these facts. */
export interface Unevaluable {
  error: string;
}

export interface Limit {
  per: number;
  count: number | null;
  sum: { max: Big; amount(facts: Facts): Big | Unevaluable } | null;
}

export interface Rule {
  name: string;
  outcome: Outcome;
  reason: string;
  /** Its condition, as written. */
  when: string | null;
  readsClaims: boolean;
  /** Its approval also runs a server-side target. */
  settles: boolean;
  matches(facts: Facts): boolean | Unevaluable;
  risk: string | null;
  approvers: string[];
  approvals: number;
  independent: boolean;
  expiresIn: number | null;
  escalation: { after: number; to: string[] } | null;
  rechecks: Recheck[];
  limit: Limit | null;
}

/** A workspace's settings, ready to run. */
export interface Policy {
  version: number;
  /** This version is damaged in the store. No proposal moves until an Admin has saved another. */
  isUnreadable: boolean;
  default: "require_approval" | "deny";
  groups: ReadonlyMap<string, readonly string[]>;
  /** Sorted by name, so that their order in the document cannot matter. */
  rules: readonly Rule[];
  /** The rules whose target and operation select this one. */
  rulesFor(target: { name: string; operation: string }): readonly Rule[];
  targets: ReadonlyMap<string, TargetSettings>;
  capabilities: ReadonlyMap<string, Capability>;
  sources: ReadonlyMap<string, SourceSettings>;
  folders: Folders;
  /** Each with its patterns turned into event types. */
  webhooks: ReadonlyMap<string, WebhookSettings>;
  callbacks: readonly CallbackSettings[];
  /** The name of the secret that holds Slack's incoming webhook. */
  slack: string | null;
}
