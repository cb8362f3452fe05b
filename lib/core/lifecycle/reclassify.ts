import type { Classification } from "../policy/classify";
import { classify } from "../policy/classify";
import { describePolicy, factsOf, pay, whyAgentMayNot } from "./begin-revision";
import type { Draft } from "./draft";
import { BY_SYSTEM, storedFactsOf } from "./draft";
import { refuse } from "./guards";
import { personOnlyBecause } from "./keep-with-people";

/** Why the proposal would no longer do what was staged, under today's settings. Null when it would. */
export function whyRetargeted(draft: Draft): string | null {
  const { proposal, context } = draft;
  const { target, revision } = proposal;
  if (context.stored === null) return "Its stored content is damaged, so it cannot be held to today's rules.";
  if (storedFactsOf(draft).targetFingerprint !== context.targetFingerprint(target, revision.operation)) {
    return "Its target or capability has changed in the settings.";
  }
  return whyAgentMayNot(proposal, target, revision.operation, context.policy);
}

/** New settings tighten what is open. They never approve what was waiting, nor extend an expiry. */
export function reclassify(draft: Draft): void {
  const { proposal: before, context } = draft;
  const facts = factsOf(storedFactsOf(draft).envelope, before, before.revision, context);
  const circumstances = { budgets: context.budgets, personOnly: before.personOnly, charged: before.charged };
  let { classification: policy, charges } = classify(facts, context.policy, circumstances);
  if (policy.outcome === "allow" && before.decision?.by.type !== "rule") {
    const personOnly = personOnlyBecause("It arrived before the rule that would allow it");
    ({ classification: policy, charges } = classify(facts, context.policy, { ...circumstances, personOnly }));
  }
  for (const { rule, escalation } of policy.quorums) {
    const earlier = before.policy.quorums.find((quorum) => quorum.rule === rule)?.escalation;
    if (escalation && earlier?.reached) escalation.reached = true;
  }

  pay(draft, charges);
  draft.update({ policy, expiresAt: Math.min(before.expiresAt, before.revision.createdAt + policy.expiresIn) });
  if (JSON.stringify({ ...policy, version: 0 }) !== JSON.stringify({ ...before.policy, version: 0 })) {
    draft.record("proposal.reclassified", BY_SYSTEM, { ...describePolicy(draft.proposal), reason: policy.reason });
  }
}

/** A rule allows it, but none has the server run it unasked. */
export function awaitsCall({ outcome, settledBy }: Classification): boolean {
  return outcome === "allow" && settledBy.length === 0;
}

/** What a caller prepared under one version of the settings must not be sent under another. */
export function requireSettings({ proposal, context }: Draft, version: number): void {
  if (version !== context.policy.version)
    throw refuse(proposal, "unavailable", "The settings have just changed. Try again.");
}
