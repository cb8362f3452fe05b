import { addressesIn } from "../envelope/addresses";
import type { Envelope } from "../envelope/envelope";
import { priorityRank } from "../envelope/priority";
import type { StagedRevision } from "../envelope/revision";
import { recordLabel, titleOf } from "../envelope/title";
import type { ClassificationData, ProposalEventData } from "../event-data";
import { LIMITS } from "../limits";
import { statedRechecks } from "../policy/answerable";
import type { Charge } from "../policy/budget";
import type { Classification } from "../policy/classify";
import { classify } from "../policy/classify";
import type { Facts, Policy } from "../policy/rule";
import { Refusal, refuseField } from "../refusal";
import { callbackFor } from "../settings/callbacks";
import { commitOf, mayUse } from "../targets/commit";
import { kindIn } from "../targets/fingerprint";
import { shorten, storable } from "../text";
import { iso } from "../time";
import { BY_SYSTEM, byRule, type Context, type Draft } from "./draft";
import type { Decision, Proposal, RevisionHead } from "./proposal";

type Lineage = Pick<RevisionHead, "number" | "edited" | "diffOutdated">;
type Origin = Pick<Proposal, "agent" | "tenant" | "personOnly">;

export function factsOf(
  envelope: Envelope,
  { agent, tenant }: Pick<Origin, "agent" | "tenant">,
  { diffOutdated, isRead }: Pick<RevisionHead, "diffOutdated" | "isRead">,
  { roster }: Pick<Context, "roster">,
): Facts {
  const writesFiles = roster.agents.get(agent.name)?.scopes.includes("files:write") ?? false;
  return { envelope, agent: agent.name, tenant, isRead, diffOutdated, writesFiles };
}

/** A person's undo rests on no key, so a capability's list of agents does not bind it. */
export function whyAgentMayNot({ agent }: Origin, target: string, operation: string, policy: Policy): string | null {
  const capability = policy.capabilities.get(operation);
  const isBarred = capability?.target === target && agent.generation !== null && !mayUse(capability, agent.name);
  return isBarred ? `This agent may not use ${operation}.` : null;
}

/** The state that every revision starts from, the first included: classified afresh, with no approvals. */
export function beginRevision(
  { hash, envelope, content, files }: StagedRevision,
  lineage: Lineage,
  origin: Origin,
  context: Context,
) {
  const { now, policy, budgets } = context;
  const statedExpiry = envelope.approval?.expires_at ?? null;
  if (statedExpiry !== null && statedExpiry <= now) {
    throw refuseField(
      "approval.expires_at",
      `Already past: the server's time is ${iso(now)}. Send a later time, or none.`,
    );
  }
  const { name: target, operation } = envelope.target_system;
  if (content.target !== context.targetFingerprint(target, operation)) {
    throw new Refusal("unavailable", "The settings changed while this was being staged. Send it again.");
  }
  const barred = whyAgentMayNot(origin, target, operation, policy);
  if (barred) throw new Refusal("forbidden", barred);
  // Accepting an address that is never called would leave a workflow waiting for good.
  if (envelope.callback_url && !callbackFor(policy, envelope.callback_url)) {
    throw refuseField("callback_url", "It lies under no prefix that the settings list in callbacks.");
  }

  const isRead = content.sealed !== null;
  const facts = factsOf(envelope, origin, { ...lineage, isRead }, context);
  const goal = envelope.goal?.name ?? envelope.goal?.id;

  const { classification, charges } = classify(facts, policy, { budgets, personOnly: origin.personOnly, charged: [] });
  const revision: RevisionHead = {
    number: lineage.number,
    edited: lineage.edited,
    diffOutdated: lineage.diffOutdated,
    hash,
    createdAt: now,
    // The agent's summary described its own action, and may quote a value that has since been changed.
    title: titleOf(envelope) + (lineage.edited && !isRead ? " (edited)" : ""),
    operation,
    kind: kindIn(content.target),
    isRead,
    record: recordLabel(envelope),
    recordId: envelope.affected_record?.id ?? null,
    evidenceCount: envelope.source_evidence?.length ?? 0,
    priority: priorityRank(envelope.priority),
    goal: goal && storable(shorten(goal.trim(), LIMITS.nameLength)),
    reversible: envelope.rollback?.reversible ?? null,
    expiresAt: statedExpiry,
    rechecks: statedRechecks(envelope),
    files,
    ...addressesIn(envelope),
  };
  const state = {
    status: "pending",
    note: null,
    revision,
    policy: classification,
    expiresAt: Math.min(statedExpiry ?? Number.POSITIVE_INFINITY, now + classification.expiresIn),
    reminded: false,
    charged: [],
    approvals: [],
    decision: null,
    checks: [],
    driftHash: null,
  } satisfies Partial<Proposal>;
  return { state, charges };
}

/** What the log says about a classification. */
export function describePolicy({ policy, expiresAt }: Proposal): ClassificationData {
  return {
    policy: policy.outcome,
    rules: policy.rules.map((rule) => rule.name),
    settings_version: policy.version,
    risk: policy.risk,
    expires_at: iso(expiresAt),
  };
}

/** Acts on the outcome of a revision that has just been classified. */
export function applyOutcome(draft: Draft, charges: Charge[], outdated?: string): void {
  const { outcome, reason, rules } = draft.proposal.policy;
  if (outdated && outcome !== "deny") {
    draft.move("stale", "proposal.stale", BY_SYSTEM, { reason: outdated });
    return;
  }
  if (outcome !== "allow") {
    turnBack(draft);
    return;
  }
  const author = byRule(rules.map((rule) => rule.name).join(", "));
  pay(draft, charges);
  markApproved(draft, { verdict: "approve", reason, at: draft.context.now, by: author.actor, door: null }, { reason });
  if (draft.proposal.policy.settledBy.length > 0) runUnlessManual(draft);
}

export function markApproved(draft: Draft, decision: Decision, data: ProposalEventData["proposal.approved"]): void {
  const again = draft.proposal.wasApproved;
  draft.update({ decision, wasApproved: true, isOverdue: false });
  draft.move(
    "approved",
    "proposal.approved",
    { actor: decision.by, door: decision.door },
    { ...data, ...(again && { again }) },
  );
}

/** Has the server execute an approved proposal, if its target is the server's and waits for no call. */
export function runUnlessManual(draft: Draft): void {
  if (commitOf(draft.proposal, draft.context.policy) !== "auto") return;
  draft.schedule({ type: "start", at: draft.context.now, blockedBy: null });
}

/** Denies the proposal or sends it back, if that is what its policy says. */
export function turnBack(draft: Draft): void {
  const { outcome, reason }: Classification = draft.proposal.policy;
  if (outcome !== "deny" && outcome !== "needs_context") return;
  draft.update({ approvals: [], decision: null });
  if (outcome === "deny") draft.move("denied", "proposal.denied", BY_SYSTEM, { reason });
  else draft.move("needs_revision", "proposal.context_requested", BY_SYSTEM, { reason });
}

export function pay(draft: Draft, charges: Charge[]): void {
  draft.charges.push(...charges);
  draft.update({ charged: [...draft.proposal.charged, ...charges.map((charge) => charge.rule)] });
}
