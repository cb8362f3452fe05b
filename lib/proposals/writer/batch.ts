import { setImmediate as nextTurn } from "node:timers/promises";
import type { Actor } from "../../core/actor";
import { envelopeForRules, type StagedRevision } from "../../core/envelope/revision";
import type { Envelope } from "../../core/envelope/schema";
import { advance, type Command } from "../../core/lifecycle/advance";
import { needsReclassifying } from "../../core/lifecycle/catch-up";
import type { Context, Draft } from "../../core/lifecycle/draft";
import { noSuchProposal } from "../../core/lifecycle/guards";
import type { Proposal } from "../../core/lifecycle/proposal";
import { isReplay, open, type Submission } from "../../core/lifecycle/submit";
import type { Refusal } from "../../core/refusal";
import type { Row } from "../../store/database";
import type { LockedWorkspace } from "../../store/write";
import { asOf, lockedSnapshot, type Snapshot } from "../../workspace/snapshot";
import { Ledger } from "./ledger";
import { reshelve } from "./shelving";
import { insertRevisions, insertTouches, loadById, loadLatest, type StoredRevision, saveProposals } from "./tables";

/** Reading many large envelopes in a row would stall every other request. */
export const WORTH_A_PAUSE = 100_000;

export type Task = { actor: Actor; submission: Submission } | { actor: Actor; id: number; command: Command };

export interface Answer {
  proposal: Proposal;
  snapshot: Snapshot;
  refusal: Refusal | null;
  created: boolean;
}

/** Runs tasks in order against one locked workspace. A task that throws leaves no trace and harms no other. */
export async function runBatch(workspace: LockedWorkspace, tasks: Task[]): Promise<PromiseSettledResult<Answer>[]> {
  const batch = new Batch(workspace, await lockedSnapshot(workspace));
  await batch.load(tasks);
  const results = tasks.map((task): PromiseSettledResult<Answer> => {
    try {
      return { status: "fulfilled", value: batch.run(task) };
    } catch (reason) {
      return { status: "rejected", reason };
    }
  });
  await batch.save();
  return results;
}

/** For work that already holds the lock. */
export async function runAlone(workspace: LockedWorkspace, task: Task): Promise<Answer> {
  const [result] = await runBatch(workspace, [task]);
  if (result?.status !== "fulfilled") throw result?.reason;
  return result.value;
}

class Batch {
  private readonly proposals = new Map<number, Proposal>();
  private readonly newestByKey = new Map<string, number>();
  private readonly newestByFingerprint = new Map<string, number>();
  private readonly envelopes = new Map<number, Envelope>();
  private readonly changed = new Map<number, Proposal>();
  /** As they were stored, for those that have changed. */
  private readonly replaced: Proposal[] = [];
  private readonly revisions: StoredRevision[] = [];
  private readonly touches: Omit<Row.Touch, "workspaceId">[] = [];
  private readonly ledger: Ledger;
  private readonly context: Context;

  constructor(
    private readonly workspace: LockedWorkspace,
    private readonly snapshot: Snapshot,
  ) {
    this.ledger = new Ledger(workspace);
    this.context = { now: workspace.now, roster: snapshot.roster, policy: snapshot.policy, budgets: this.ledger.spent };
  }

  async load(tasks: Task[]): Promise<void> {
    const { workspace, snapshot } = this;
    const submissions = tasks.flatMap((task) => ("submission" in task ? task.submission : []));
    const keys = submissions.flatMap(({ key }) => key ?? []);
    const fingerprints = submissions.flatMap(({ key, fingerprint }) => (key === null ? fingerprint : []));

    const byId = await loadById(
      workspace,
      tasks.flatMap((task) => ("id" in task ? task.id : [])),
    );
    const byKey = await loadLatest(workspace, "key", keys);
    const byFingerprint = await loadLatest(workspace, "fingerprint", fingerprints);
    for (const { id, key } of byKey) this.newestByKey.set(key ?? "", id);
    for (const { id, fingerprint } of byFingerprint) this.newestByFingerprint.set(fingerprint, id);
    for (const proposal of [...byId, ...byKey, ...byFingerprint]) this.proposals.set(proposal.id, proposal);

    for (const proposal of [...byId, ...byKey]) {
      const isSettled = tasks.some((task) => "id" in task && task.id === proposal.id && task.command.type === "settle");
      // The server's attempt may roll back within this batch, and leave the proposal to be classified again.
      if (
        isSettled ||
        needsReclassifying(proposal, snapshot) ||
        (proposal.runAt !== null && proposal.policy.version !== snapshot.policy.version)
      )
        await this.loadEnvelope(proposal);
    }
    if (this.envelopes.size > 0) await this.ledger.open(snapshot.policy.rules);
    for (const task of tasks) {
      const staged = stagedBy(task);
      if (staged) await this.ledger.open(snapshot.policy.rulesFor(staged.envelope.target_system));
    }
  }

  run(task: Task): Answer {
    const actor = asOf(this.snapshot, task.actor);
    return "id" in task ? this.command(actor, task.id, task.command) : this.submit(actor, task.submission);
  }

  async save(): Promise<void> {
    const { store, db, id } = this.workspace;
    await saveProposals(store, db, id, [...this.changed.values()]);
    await reshelve(this.workspace, this.replaced, [...this.changed.values()]);
    await insertRevisions(store, db, id, this.revisions);
    await insertTouches(store, db, id, this.touches);
    await this.ledger.save();
  }

  private submit(actor: Actor, submission: Submission): Answer {
    const { key, fingerprint, staged } = submission;
    const earlierId = key === null ? this.newestByFingerprint.get(fingerprint) : this.newestByKey.get(key);
    if (key !== null && earlierId !== undefined) {
      const holder = this.command(actor, earlierId, { type: "catch_up" });
      if (isReplay(actor, submission, holder.proposal)) return holder;
    }

    const earlier = earlierId === undefined ? undefined : this.proposals.get(earlierId);
    const id = this.workspace.lastProposal + 1;
    const draft = open(id, actor, submission, earlier, this.context);
    this.workspace.lastProposal = id;
    this.newestByFingerprint.set(fingerprint, id);
    if (key !== null) this.newestByKey.set(key, id);
    this.accept(draft, staged);
    return { proposal: draft.proposal, snapshot: this.snapshot, refusal: null, created: true };
  }

  private command(actor: Actor, id: number, command: Command): Answer {
    const before = this.proposals.get(id);
    if (!before) throw noSuchProposal();
    const envelope = this.envelopes.get(id);
    const { draft, refusal } = advance(before, actor, command, envelope ? { ...this.context, envelope } : this.context);
    // The worker's visit is saved even when it finds nothing, since that resets when the proposal is next due.
    if (draft.proposal !== before || actor.type === "system") {
      this.accept(draft, command.type === "revise" && !refusal ? command.staged : undefined);
    }
    return { proposal: draft.proposal, snapshot: this.snapshot, refusal, created: false };
  }

  private accept({ proposal, events, contents, charges }: Draft, staged: StagedRevision | undefined): void {
    const stored = this.changed.has(proposal.id) ? undefined : this.proposals.get(proposal.id);
    if (stored) this.replaced.push(stored);
    this.proposals.set(proposal.id, proposal);
    this.changed.set(proposal.id, proposal);
    if (staged) {
      this.envelopes.set(proposal.id, staged.envelope);
      const [proposalId, revision] = [proposal.id, proposal.revision.number];
      this.revisions.push({ proposalId, number: revision, ...staged });
      for (const key of staged.touches) {
        this.touches.push({ key, proposalId, revision });
      }
    }
    for (const event of events) this.workspace.log(event);
    for (const content of contents) this.workspace.keep(content);
    for (const charge of charges) this.ledger.charge(charge);
  }

  private async loadEnvelope({ id: proposalId, revision: { number } }: Proposal): Promise<void> {
    const { db, id: workspaceId } = this.workspace;
    const content = await db.revision.findUniqueOrThrow({
      where: { workspaceId_proposalId_number: { workspaceId, proposalId, number } },
      select: { envelope: true, changes: true, target: true },
    });
    this.envelopes.set(proposalId, envelopeForRules(content));
    if (content.envelope.length + content.changes.length > WORTH_A_PAUSE) await nextTurn();
  }
}

export function stagedBy(task: Task): StagedRevision | undefined {
  if ("submission" in task) return task.submission.staged;
  return task.command.type === "revise" ? task.command.staged : undefined;
}
