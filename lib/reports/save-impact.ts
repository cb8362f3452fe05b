import { z } from "zod";
import type { Actor } from "../core/actor";
import { systemIn } from "../core/actor";
import { parseInput, text } from "../core/fields";
import { advance } from "../core/lifecycle/advance";
import { isRevoked } from "../core/lifecycle/catch-up";
import type { Proposal } from "../core/lifecycle/proposal";
import { isApprovedPlan } from "../core/lifecycle/proposal";
import { requirePermission } from "../core/permissions";
import type { Policy } from "../core/policy/rule";
import { compilePolicy } from "../core/settings/policy";
import type { Effect, Impact } from "../core/view/impact";
import { mentionOf } from "../inbox/related";
import { normaliseText, readSettings } from "../settings/document";
import type { Applied } from "../settings/versions";
import { applySettings } from "../settings/versions";
import { parseState } from "../store/proposals";
import { currentRevisionKey, withRevisions } from "../store/revisions";
import type { Store } from "../store/store";
import type { Snapshot } from "../workspace/snapshot";
import { currentSnapshot } from "../workspace/snapshot";
import { BudgetLedger } from "../writer/budget-ledger";
import { contextFor, storedFactsFor } from "../writer/context";

const READ_AT_ONCE = 500;
const EXAMPLES = 5;

/** A draft, compiled as the version that would follow the one in force. */
export async function draftBeside(store: Store, actor: Actor, input: unknown) {
  requirePermission(actor, "administer");
  const settings = readSettings(normaliseText(parseInput(z.object({ text }), input).text));
  const snapshot = await currentSnapshot(store, actor.workspaceId);
  return { snapshot, draft: compilePolicy(settings, snapshot.policy.version + 1) };
}

function effectOn(before: Proposal, after: Proposal): Effect | undefined {
  const { status } = after;
  if (status === "denied" || status === "stale" || status === "expired" || status === "needs_revision") return status;
  if (status !== before.status) return "reopened";
  if (after.approvals.length < before.approvals.length) return "approval_dropped";
  return before.execution.next && !after.execution.next ? "not_run" : undefined;
}

async function* openProposals(store: Store, workspaceId: number) {
  for (const status of ["pending", "approved"]) {
    for (let after: number | undefined = 0; after !== undefined; ) {
      const rows: { state: string }[] = await store.read.proposal.findMany({
        where: { workspaceId, status, id: { gt: after } },
        select: { state: true },
        orderBy: { id: "asc" },
        take: READ_AT_ONCE,
      });
      const proposals = rows.map(parseState);
      yield* withRevisions(store, proposals, (proposal) => currentRevisionKey(workspaceId, proposal));
      after = proposals.at(-1)?.id;
    }
  }
}

/** Runs the lifecycle's own catch-up on every open proposal under the draft, and keeps nothing of it. */
export async function impactOf(store: Store, snapshot: Snapshot, draft: Policy): Promise<Impact[]> {
  const reader = { store, db: store.read, id: snapshot.id, now: store.clock.now() };
  const ledger = new BudgetLedger(reader);
  await ledger.open(draft.rules);
  const context = contextFor({ roster: snapshot.roster, policy: draft }, reader.now, ledger);
  const impacts = new Map<Effect, Impact>();

  for await (const [proposal, content] of openProposals(store, snapshot.id)) {
    // Time or a revoked key has closed it already, whatever the draft says.
    if ((proposal.expiresAt <= reader.now && !isApprovedPlan(proposal)) || isRevoked(proposal, snapshot)) continue;
    const stored = await storedFactsFor(reader, proposal, content);
    const { draft: after } = advance(proposal, systemIn(snapshot.id), { type: "catch_up" }, { ...context, stored });
    for (const charge of after.charges) ledger.charge(charge);
    const effect = effectOn(proposal, after.proposal);
    if (!effect) continue;
    const impact = impacts.get(effect) ?? { effect, count: 0, examples: [] };
    impact.count += 1;
    if (impact.examples.length < EXAMPLES) impact.examples.push(mentionOf(proposal));
    impacts.set(effect, impact);
  }
  return [...impacts.values()];
}

const acceptance = z.object({ accepted: z.record(z.string(), z.number()).default({}) });

/**
 * Saves settings, unless that would do something to open proposals beyond the number `accepted` for each effect. Then it
 * saves nothing, and answers with what it would do.
 */
export async function saveSettings(
  store: Store,
  actor: Actor,
  input: unknown,
): Promise<Applied | { impact: Impact[] }> {
  const { snapshot, draft } = await draftBeside(store, actor, input);
  const { accepted } = parseInput(acceptance, input);
  const impact = await impactOf(store, snapshot, draft);
  return impact.every(({ effect, count }) => count <= (accepted[effect] ?? 0))
    ? applySettings(store, actor, input)
    : { impact };
}
