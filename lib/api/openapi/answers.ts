import { z } from "zod";
import { FOLDER_MODES } from "../../core/files/folders";
import { EXECUTION_OUTCOMES } from "../../core/lifecycle/execution";
import { VERDICTS } from "../../core/lifecycle/proposal";
import { STATUSES } from "../../core/lifecycle/status";
import { OUTCOMES } from "../../core/policy/outcome";
import { AGENT_KIND } from "../../core/targets/fingerprint";
import { TARGET_KINDS } from "../../targets/registry";

// These describe answers and validate nothing, so a test checks real answers against them.

const time = z.iso.datetime();
const object = z.looseObject({});
const words = z.string().nullable();

const identity = z.object({
  type: z.enum(["user", "agent", "rule", "target", "operator", "system"]),
  email: z.string().optional(),
  name: z.string().optional(),
});
const decision = z.object({ verdict: z.enum(VERDICTS), reason: words, at: time, by: identity, door: words });

const summary = z.object({
  id: z.int(),
  handle: z.string(),
  url: z.string(),
  status: z.enum(STATUSES),
  revision: z.int(),
  hash: z.string().describe("Of this revision. Decisions and claims name it."),
  title: z.string(),
  agent: z.string(),
  tenant: words,
  principal: words,
  target: z.string(),
  operation: z.string(),
  record: words,
  risk: z.string(),
  reversible: z.boolean().nullable(),
  edited: z.boolean().describe("A reviewer changed what the agent sent."),
  executor: z.enum(["agent", "server"]),
  evidence_count: z.int(),
  recheck_count: z.int(),
  approvals: z.object({ required: z.int(), given: z.array(decision) }),
  created_at: time,
  updated_at: time,
  expires_at: time.nullable().describe("Null for an approved plan."),
});

const execution = z.object({
  outcome: z.enum(EXECUTION_OUTCOMES).nullable(),
  result: z.unknown(),
  revision: z.int(),
  by: identity,
  started_at: time,
  lease_expires_at: time,
  finished_at: time.nullable(),
  receipt: z.object({ table: z.string(), id: z.string() }).nullable(),
  can_undo: z.boolean(),
  undone_by: z.int().nullable(),
  resolution: object.nullable(),
});

const proposal = summary.extend({
  status_reason: words,
  restored_from: time.nullable().describe("The time of a backup that it was restored from. It may have run since."),
  follows: z.object({ id: z.int(), as: z.enum(["takeover", "possible_duplicate", "undo"]) }).nullable(),
  envelope: object.describe("As it was sent, or as a reviewer edited it."),
  changes: z.array(object),
  changes_source: z.enum(["agent", "target"]),
  changes_outdated: z.boolean(),
  withheld: z.literal(true).optional(),
  target_kind: z.enum([AGENT_KIND, ...Object.keys(TARGET_KINDS)]),
  evidence: z.array(object).describe("What the server read for itself."),
  drift: z.array(object).describe("The rows that made it stale."),
  runs_at: time.nullable().describe("When the server will run it unasked."),
  commit: z.enum(["auto", "manual"]).optional(),
  late_args: z.record(z.string(), z.string()).optional(),
  awaits_receipt: z.boolean(),
  policy_decision: z.looseObject({ status: z.enum(OUTCOMES), reason: z.string(), rules: z.array(z.string()) }),
  decision: decision.nullable(),
  rechecks: z.array(
    z.object({
      condition: z.string(),
      source: words,
      answered_by: z.enum(["executor", "server"]),
      result: object.nullable(),
    }),
  ),
  comments: z.array(z.object({ text: z.string(), at: time, by: identity, revision: z.int() })),
  execution: execution.nullable(),
  next: z.string().describe("One sentence that tells a model what to do now."),
});

const pageOf = (item: z.ZodType) => z.object({ items: z.array(item), next_cursor: words });
const mode = z.enum(FOLDER_MODES);

export const ANSWERS = {
  Proposal: proposal,
  ProposalPage: pageOf(summary),
  Bundle: z.object({
    id: z.int(),
    proposal,
    ...Object.fromEntries(
      ["revisions", "decisions", "rechecks", "receipts", "events"].map((name) => [name, z.array(object)]),
    ),
  }),
  Capabilities: z.object({
    items: z.array(z.looseObject({ name: z.string(), description: words, args: z.record(z.string(), z.string()) })),
  }),
  File: z.object({ path: z.string(), text: z.string(), version: z.int(), mode }),
  FilePage: pageOf(
    z.object({
      path: z.string(),
      type: z.enum(["file", "folder"]),
      version: z.int().nullable(),
      size: z.int(),
      mode,
      updated_at: time,
    }),
  ),
  Status: z.object({ id: z.int().optional(), status: z.string() }),
  Document: object,
  Error: z.object({
    success: z.literal(false),
    error: z.string(),
    code: z.string(),
    message: z.string(),
    status: z.enum(STATUSES).optional(),
    issues: z.array(z.object({ path: z.string(), message: z.string() })).optional(),
    execution: execution.optional(),
  }),
};
