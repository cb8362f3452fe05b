import type { Actor } from "../core/actor";
import { whyLocked } from "../core/files/folders";
import { factsOf } from "../core/lifecycle/begin-revision";
import type { Status } from "../core/lifecycle/status";
import type { Outcome } from "../core/policy/outcome";
import type { Facts, Policy } from "../core/policy/rule";
import { simulate } from "../core/policy/simulation";
import { termsOf } from "../core/policy/terms";
import { Refusal } from "../core/refusal";
import { unmeetableRules } from "../core/settings/policy";
import { commitOf } from "../core/targets/commit";
import { FILES_TARGET } from "../core/targets/staging";
import { plural } from "../core/text";
import type { Impact } from "../core/view/impact";
import { mentionOf } from "../inbox/related";
import { parseState } from "../store/proposals";
import { envelopeForRules, withRevisions } from "../store/revisions";
import type { Store } from "../store/store";
import { requireCapability } from "../targets/find";
import type { Snapshot } from "../workspace/snapshot";
import { draftBeside, impactOf } from "./save-impact";
import type { Objection, PastSubmission } from "./submissions";
import { submissionsOf } from "./submissions";

const PROPOSALS_AT_ONCE = 256;
const PROGRESS_EVERY = 4 * PROPOSALS_AT_ONCE;
const LISTED = 100;

export interface ReplayChange {
  id: number;
  title: string;
  status: Status;
  from: Outcome;
  to: Outcome;
  /** Where the outcome is the same: what else is not, such as who must approve. */
  differences: string[];
  reason: string;
  /** What a person did to a proposal that the draft would have let through. */
  objection: Objection | null;
}

export interface ReplayReport {
  total: number;
  changed: number;
  rejectedButAllowed: number;
  moves: { from: Outcome; to: Outcome; count: number }[];
  /** Those that a person objected to first, then the newest; at most 100. */
  changes: ReplayChange[];
  /** What saving the draft would do to proposals that are open. */
  impact: Impact[];
  warnings: string[];
}

export type ReplayStep = { done: number; total: number } | { report: ReplayReport };

/** Runs a draft and the settings in force over every stored proposal, and reports where they differ. It changes nothing. */
export async function replaySettings(store: Store, actor: Actor, input: unknown): Promise<AsyncGenerator<ReplayStep>> {
  const { snapshot, draft } = await draftBeside(store, actor, input);
  return replay(store, snapshot, draft);
}

function whyNotCallable(policy: Policy, facts: Facts): string | undefined {
  try {
    return void requireCapability(policy, facts);
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

/** What a policy makes of past submissions, oldest first: intake's refusals, and then the classification of live ones. */
function judgeBy(policy: Policy) {
  const classifyNext = simulate(policy);
  return (facts: Facts, { proposal, at, personOnly }: PastSubmission) => {
    const { name } = facts.envelope.target_system;
    const locked = facts.envelope.changes?.flatMap((change) =>
      change.kind === "file" && name === FILES_TARGET ? (whyLocked(policy.folders, change.path) ?? []) : [],
    );
    const refusal = locked?.[0] ?? (proposal.follows?.as === "undo" ? null : whyNotCallable(policy, facts));
    if (refusal) return { outcome: "deny" as const, reason: refusal, terms: {}, unevaluable: [] };
    const classification = classifyNext(facts, at, personOnly);
    return { ...classification, terms: termsOf(classification, policy, commitOf(proposal, policy)) };
  };
}

function differencesBetween(
  before: Record<string, string | undefined>,
  after: Record<string, string | undefined>,
): string[] {
  return Object.keys(after).flatMap((term) =>
    before[term] === after[term] ? [] : `${term}: ${before[term]} → ${after[term]}`,
  );
}

async function* replay(store: Store, snapshot: Snapshot, draft: Policy): AsyncGenerator<ReplayStep> {
  const { lastProposal: total } = await store.read.workspace.findUniqueOrThrow({ where: { id: snapshot.id } });
  const [today, drafted] = [judgeBy(snapshot.policy), judgeBy(draft)];
  const warnings = unmeetableRules(draft, snapshot.roster);
  const report: ReplayReport = {
    total,
    changed: 0,
    rejectedButAllowed: 0,
    moves: [],
    changes: [],
    impact: [],
    warnings,
  };
  // A misspelt field changes no outcome, so without this a replay would say nothing about it.
  const failures = new Map<string, { reason: string; count: number; lastId: number }>();
  let lastChanged = 0;

  for (let done = 0; done < total; done += PROPOSALS_AT_ONCE) {
    if (done % PROGRESS_EVERY === 0) yield { done, total };
    for await (const [submission, content] of readPage(
      store,
      snapshot.id,
      done,
      Math.min(total, done + PROPOSALS_AT_ONCE),
    )) {
      const { proposal, objection } = submission;
      const facts = factsOf(
        envelopeForRules(content),
        proposal,
        { isRead: content.sealed !== null, diffOutdated: false },
        snapshot,
      );
      const [before, after] = [today(facts, submission), drafted(facts, submission)];
      for (const { rule, reason } of after.unevaluable) {
        const { count = 0, lastId } = failures.get(rule.name) ?? {};
        if (lastId !== proposal.id) failures.set(rule.name, { reason, count: count + 1, lastId: proposal.id });
      }

      const [from, to] = [before.outcome, after.outcome];
      const differences = from === to ? differencesBetween(before.terms, after.terms) : [];
      // After the first revision that is treated differently, the rest might never have been sent.
      if ((from === to && differences.length === 0) || lastChanged === proposal.id) continue;
      lastChanged = proposal.id;
      add(report, {
        ...mentionOf(proposal),
        from,
        to,
        differences,
        reason: after.reason,
        objection: to === "allow" && from !== to ? objection : null,
      });
    }
  }

  for (const { reason, count } of failures.values()) warnings.push(`On ${plural(count, "proposal")}: ${reason}`);
  yield { report: { ...report, changes: mostTelling(report.changes), impact: await impactOf(store, snapshot, draft) } };
}

async function* readPage(store: Store, workspaceId: number, after: number, last: number) {
  const rows = await store.read.proposal.findMany({
    where: { workspaceId, id: { gt: after, lte: last } },
    select: { state: true },
    orderBy: { id: "asc" },
  });
  const submissions: PastSubmission[] = [];
  for (const row of rows) submissions.push(...(await submissionsOf(store, workspaceId, parseState(row))));
  yield* withRevisions(store, submissions, ({ proposal, number }) => ({
    workspaceId,
    proposalId: proposal.id,
    number,
  }));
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
  const rank = ({ objection }: ReplayChange) => (objection === "rejected" ? 0 : objection ? 1 : 2);
  return changes.toSorted((a, b) => rank(a) - rank(b) || b.id - a.id).slice(0, LISTED);
}
