import type { Person } from "../core/actor";
import { nameOf } from "../core/actor";
import { thingOf } from "../core/envelope/touched";
import { factsOf } from "../core/lifecycle/begin-revision";
import type { Proposal } from "../core/lifecycle/proposal";
import type { Reference } from "../core/lifecycle/reference";
import { LIMITS } from "../core/limits";
import { whyForbidden } from "../core/permissions";
import { compileCondition } from "../core/policy/cel/compile";
import { inputsOf, partsOf } from "../core/policy/cel/inputs";
import type { Facts, Rule } from "../core/policy/rule";
import { compileStored } from "../core/settings/policy";
import { iso } from "../core/time";
import { figuresOf } from "../core/view/insights";
import { findProposals } from "../inbox/list";
import { proposalsAbout } from "../inbox/related";
import { getProposal } from "../proposals/get";
import { ALL_TIME, kindOf, refreshStats } from "../stats/count-events";
import { envelopeForRules, readPartsOf } from "../store/revisions";
import { policyAt } from "../store/settings";
import type { Store } from "../store/store";
import { contentOf } from "../workspace/loaded";

const EARLIER_SHOWN = 5;

const NEAR_MISSES_SHOWN = 3;

/** The rules for this target and operation that did not match, those that came closest first. */
function nearMisses(rules: readonly Rule[], matched: { name: string }[], facts: Facts) {
  const misses = rules.flatMap(({ name, outcome, when }) => {
    if (!when || matched.some((match) => match.name === name)) return [];
    const parts = partsOf(when);
    const failed = parts.filter((part) => compileStored(compileCondition, part).evaluate(facts) !== true);
    return failed.length > 0 ? { name, outcome, when, failed, held: parts.length - failed.length } : [];
  });
  return misses
    .sort((a, b) => a.failed.length - b.failed.length || b.held - a.held)
    .slice(0, NEAR_MISSES_SHOWN)
    .map((miss) => ({ ...miss, inputs: inputsOf(miss.failed.join(" && "), facts) }));
}

function mention({ id, status, agent, revision, decision, updatedAt }: Proposal) {
  return {
    id,
    status,
    agent: agent.name,
    title: revision.title,
    at: iso(updatedAt),
    by: decision && nameOf(decision.by),
    reason: decision?.reason ?? null,
  };
}

/** Why a proposal was made and classified as it was, and how the like of it has fared. No model is involved. */
export async function explainProposal(store: Store, person: Person, reference: Reference) {
  const loaded = await getProposal(store, person, reference);
  const { proposal, snapshot } = loaded;
  const { workspaceId } = person;
  const { id, agent, target, tenant, policy, revision } = proposal;
  const content = await contentOf(store, loaded);
  const envelope = envelopeForRules(content);
  const facts = factsOf(envelope, proposal, revision, snapshot);
  const classifiedUnder = await policyAt(store, store.read, workspaceId, policy.version);
  const rules = classifiedUnder.rulesFor(envelope.target_system);

  const record = revision.recordId && revision.record ? { id: revision.recordId, label: revision.record } : null;
  const things = (envelope.changes ?? []).flatMap((change) => thingOf(change) ?? []);
  const sameRecord = await proposalsAbout(store, { workspaceId, tenant }, record, things);
  const sameTarget = await findProposals(store, person, {
    agent: agent.name,
    target,
    cursor: String(id),
    limit: LIMITS.pageSize,
  });
  await refreshStats(store, workspaceId);
  const stats = await store.read.dailyStat.findFirst({
    where: { workspaceId, dimension: "kind", day: ALL_TIME, name: kindOf(proposal) },
  });

  return {
    title: revision.title,
    agent: agent.name,
    operation: revision.operation,
    reason: envelope.reason ?? null,
    goal: revision.goal ?? null,
    policy: {
      outcome: policy.outcome,
      reason: policy.reason,
      settings_version: policy.version,
      is_current: policy.version === snapshot.policy.version,
    },
    near_misses: nearMisses(rules, policy.rules, facts),
    rules: policy.rules.map((match) => {
      const when = rules.find(({ name }) => name === match.name)?.when ?? null;
      return { ...match, when, inputs: when ? inputsOf(when, facts) : [] };
    }),
    evidence: [
      ...(envelope.source_evidence ?? []).map(({ type, id, summary, url }) => ({
        from: "agent",
        text: [type, id, summary, url].filter(Boolean).join(" · "),
      })),
      ...readPartsOf(content).evidence.map(({ name, summary }) => ({
        from: "server",
        text: `${name}: ${summary}`,
      })),
    ],
    same_record: sameRecord
      .filter((other) => other.id !== id)
      .slice(0, EARLIER_SHOWN)
      .map(mention),
    same_operation: sameTarget.proposals
      .filter((other) => other.revision.operation === revision.operation)
      .slice(0, EARLIER_SHOWN)
      .map(mention),
    /** Whether `same_operation` looked through all of the agent's earlier proposals for this target. */
    searched_all: sameTarget.next_cursor === null,
    operation_totals: figuresOf(JSON.parse(stats?.counts ?? "{}")),
    model: whyForbidden(person, "ask") ? null : (store.config.model?.name ?? null),
  };
}

export type Explanation = Awaited<ReturnType<typeof explainProposal>>;
