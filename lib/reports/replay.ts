import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import type { Actor } from "../core/actor";
import { batchesOf } from "../core/batches";
import { parseInput, text } from "../core/fields";
import type { Proposal } from "../core/lifecycle/proposal";
import type { Status } from "../core/lifecycle/status";
import { requirePermission } from "../core/permissions";
import type { Outcome } from "../core/policy/outcome";
import type { Policy } from "../core/policy/rule";
import { simulate } from "../core/policy/simulation";
import { compilePolicy, unmeetableRules } from "../core/settings/policy";
import { plural } from "../core/text";
import { normaliseText, readSettings } from "../settings/document";
import { parseState } from "../store/proposals";
import { envelopeForRules, loadRevision } from "../store/revisions";
import { revisionSizes } from "../store/sizes";
import type { Store } from "../store/store";
import { currentSnapshot } from "../workspace/snapshot";

const PROPOSALS_AT_ONCE = 64;
const PROGRESS_EVERY = 16 * PROPOSALS_AT_ONCE;
const LISTED = 100;

export interface ReplayChange {
  id: number;
  title: string;
  status: Status;
  from: Outcome;
  to: Outcome;
  reason: string;
  /** What a person did to a proposal that the draft would have let through. */
  objection: "rejected" | "edited" | null;
}

export interface ReplayReport {
  total: number;
  changed: number;
  rejectedButAllowed: number;
  moves: { from: Outcome; to: Outcome; count: number }[];
  /** Those that a person objected to first, then the newest; at most 100. */
  changes: ReplayChange[];
  warnings: string[];
}

export type ReplayStep = { done: number; total: number } | { report: ReplayReport };

/**
 * Runs a draft and the settings in force over every stored proposal, and reports where they differ. It
 * changes nothing.
 */
export async function replaySettings(store: Store, actor: Actor, input: unknown): Promise<AsyncGenerator<ReplayStep>> {
  requirePermission(actor, "administer");
  const draft = compilePolicy(readSettings(normaliseText(parseInput(z.object({ text }), input).text)), 0);
  const { policy, roster } = await currentSnapshot(store, actor.workspaceId);
  return replay(store, actor.workspaceId, policy, draft, unmeetableRules(draft, roster));
}

async function* replay(
  store: Store,
  workspaceId: number,
  current: Policy,
  draft: Policy,
  warnings: string[],
): AsyncGenerator<ReplayStep> {
  const { lastProposal: total } = await store.read.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  const [today, drafted] = [simulate(current), simulate(draft)];
  const report: ReplayReport = { total, changed: 0, rejectedButAllowed: 0, moves: [], changes: [], warnings };

  // A misspelt field changes no outcome, so without this a replay would say nothing about it.
  const failures = new Map<string, { reason: string; count: number }>();

  for (let done = 0; done < total; done += PROPOSALS_AT_ONCE) {
    if (done % PROGRESS_EVERY === 0) yield { done, total };
    for await (const { proposal, content } of readPage(
      store,
      workspaceId,
      done,
      Math.min(total, done + PROPOSALS_AT_ONCE),
    )) {
      const facts = {
        envelope: envelopeForRules(content),
        agent: proposal.agent.name,
        tenant: proposal.tenant,
        isRead: content.sealed !== null,
      };
      // A duplicate goes to a person under any rules. Other reasons for that arose from a review that the
      // draft might skip.
      const personOnly = proposal.follows && proposal.personOnly;
      const from = today(facts, proposal.createdAt, personOnly).outcome;
      const { outcome: to, reason, unevaluable } = drafted(facts, proposal.createdAt, personOnly);
      for (const one of unevaluable) {
        failures.set(one.rule.name, { reason: one.reason, count: (failures.get(one.rule.name)?.count ?? 0) + 1 });
      }
      if (from === to) continue;
      const { id, status, revision } = proposal;
      add(report, {
        id,
        title: revision.title,
        status,
        from,
        to,
        reason,
        objection: to === "allow" ? objectionTo(proposal) : null,
      });
    }
  }
  for (const { reason, count } of failures.values()) warnings.push(`On ${plural(count, "proposal")}: ${reason}`);
  yield { report: { ...report, changes: mostTelling(report.changes) } };
}

async function* readPage(store: Store, workspaceId: number, after: number, last: number) {
  const rows = await store.read.proposal.findMany({
    where: { workspaceId, id: { gt: after, lte: last } },
    select: { state: true },
    orderBy: { id: "asc" },
  });
  const proposals = rows.map(parseState);
  const sizes = await revisionSizes(
    store,
    workspaceId,
    proposals.map(({ id }) => id),
  );
  for (const batch of batchesOf(proposals, ({ id }) => sizes.get(id) ?? 0, PROPOSALS_AT_ONCE)) {
    yield* await Promise.all(
      batch.map(async (proposal) => {
        // What matters is what the agent sent, not what a reviewer made of it.
        const number = proposal.revision.edited ? 1 : proposal.revision.number;
        return { proposal, content: await loadRevision(store, { workspaceId, proposalId: proposal.id, number }) };
      }),
    );
    await nextTurn();
  }
}

function objectionTo({ status, decision, revision }: Proposal): ReplayChange["objection"] {
  if (status === "rejected" && decision?.by.type === "user") return "rejected";
  return revision.edited ? "edited" : null;
}

function add(report: ReplayReport, change: ReplayChange): void {
  const { from, to } = change;
  const move = report.moves.find((one) => one.from === from && one.to === to);
  if (move) move.count += 1;
  else report.moves.push({ from, to, count: 1 });
  report.changed += 1;
  if (change.objection === "rejected") report.rejectedButAllowed += 1;
  if (report.changes.push(change) >= 10 * LISTED) report.changes = mostTelling(report.changes);
}

function mostTelling(changes: ReplayChange[]): ReplayChange[] {
  const rank = ({ objection }: ReplayChange) => ["rejected", "edited", null].indexOf(objection);
  return changes.toSorted((a, b) => rank(a) - rank(b) || b.id - a.id).slice(0, LISTED);
}
