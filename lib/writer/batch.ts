import type { Actor } from "../core/actor";
import { BATCH_BYTES } from "../core/batches";
import type { StagedRevision } from "../core/envelope/revision";
import { advance, type Command, needsStoredFacts } from "../core/lifecycle/advance";
import type { Context, Draft, StoredFacts } from "../core/lifecycle/draft";
import { noSuchProposal } from "../core/lifecycle/guards";
import type { Proposal } from "../core/lifecycle/proposal";
import { isReplay, open, type Submission } from "../core/lifecycle/submit";
import type { Refusal } from "../core/refusal";
import { updateBucketCounts } from "../store/buckets";
import type { Row } from "../store/database";
import { loadById, loadLatest, saveProposals } from "../store/proposals";
import type { NewRevision } from "../store/revisions";
import { currentRevisionKey, insertRevisions, insertTouches } from "../store/revisions";
import { unreadableSettings } from "../store/settings";
import { bytesOf } from "../store/sizes";
import type { LockedWorkspace } from "../store/write";
import { asOf, lockedSnapshot, type Snapshot } from "../workspace/snapshot";
import { BudgetLedger } from "./budget-ledger";
import { contextFor, storedFactsFor } from "./context";

export type Task = { actor: Actor; submission: Submission } | { actor: Actor; id: number; command: Command };

export interface Answer {
  proposal: Proposal;
  snapshot: Snapshot;
  refusal: Refusal | null;
  created: boolean;
}

/**
 * Runs tasks in order against one locked workspace. A task that throws leaves no trace and harms no other. It stops
 * early, with fewer results than tasks, once it has had to read `BATCH_BYTES` of stored revisions.
 */
export async function runBatch(workspace: LockedWorkspace, tasks: Task[]): Promise<PromiseSettledResult<Answer>[]> {
  const batch = new Batch(workspace, await lockedSnapshot(workspace));
  await batch.load(tasks);
  const results: PromiseSettledResult<Answer>[] = [];
  for (const task of tasks) {
    const outdated = batch.toClassifyAgain(task);
    if (outdated && batch.bytesRead >= BATCH_BYTES) break;
    const stored = outdated && (await batch.readFacts(outdated));
    try {
      results.push({ status: "fulfilled", value: batch.run(task, stored) });
    } catch (reason) {
      results.push({ status: "rejected", reason });
    }
  }
  await batch.save();
  return results;
}

/** For work that already holds the lock. */
export async function runAlone(workspace: LockedWorkspace, task: Task): Promise<Answer> {
  const [result] = await runBatch(workspace, [task]);
  if (result?.status !== "fulfilled") throw result?.reason;
  return result.value;
}

/** These only write down what has happened, which needs no settings. */
const RECORDS_FACT: Command["type"][] = ["report", "finish", "restored"];

class Batch {
  bytesRead = 0;
  private readonly proposals = new Map<number, Proposal>();
  /** As they are stored. */
  private readonly buckets = new Map<number, string>();
  private readonly newestByKey = new Map<string, number>();
  private readonly newestByFingerprint = new Map<string, number>();
  private readonly changed = new Map<number, Proposal>();
  private readonly revisions: NewRevision[] = [];
  private readonly touches: Omit<Row.Touch, "workspaceId">[] = [];
  private readonly ledger: BudgetLedger;
  private readonly context: Context;

  constructor(
    private readonly workspace: LockedWorkspace,
    private readonly snapshot: Snapshot,
  ) {
    this.ledger = new BudgetLedger(workspace);
    this.context = contextFor(snapshot, workspace.now, this.ledger);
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
    for (const { proposal } of byKey) this.newestByKey.set(proposal.key ?? "", proposal.id);
    for (const { proposal } of byFingerprint) this.newestByFingerprint.set(proposal.fingerprint, proposal.id);
    for (const { proposal, bucket } of [...byId, ...byKey, ...byFingerprint]) {
      this.proposals.set(proposal.id, proposal);
      this.buckets.set(proposal.id, bucket);
    }
    for (const task of tasks) {
      const staged = stagedBy(task);
      if (staged) await this.ledger.open(snapshot.policy.rulesFor(staged.envelope.target_system));
    }
  }

  /** The proposal that a task will have to classify again, if any. */
  toClassifyAgain(task: Task): Proposal | undefined {
    const id = "id" in task ? task.id : this.newestByKey.get(task.submission.key ?? "");
    const proposal = this.proposals.get(id ?? 0);
    const command = "id" in task ? task.command.type : "catch_up";
    return proposal && needsStoredFacts(proposal, command, this.context) ? proposal : undefined;
  }

  /** Nothing keeps what this answers, so a batch holds one stored envelope at a time. */
  async readFacts(proposal: Proposal): Promise<StoredFacts | null> {
    const { workspace, snapshot } = this;
    const key = currentRevisionKey(workspace.id, proposal);
    const content =
      this.revisions.findLast(({ proposalId }) => proposalId === proposal.id)?.content ??
      (await workspace.db.revision.findFirst({ where: key }));

    await this.ledger.open(snapshot.policy.rulesFor({ name: proposal.target, operation: proposal.revision.operation }));
    this.bytesRead += content ? bytesOf(content) : 0;
    return storedFactsFor(workspace, proposal, content);
  }

  run(task: Task, stored: Context["stored"]): Answer {
    const actor = asOf(this.snapshot, task.actor);
    const recordsFact = "id" in task && RECORDS_FACT.includes(task.command.type);
    if (this.snapshot.policy.isUnreadable && !recordsFact) throw unreadableSettings();
    const context = stored === undefined ? this.context : { ...this.context, stored };
    return "id" in task
      ? this.command(actor, task.id, task.command, context)
      : this.submit(actor, task.submission, context);
  }

  async save(): Promise<void> {
    const { store, db, id } = this.workspace;
    const changed = [...this.changed.values()];
    const left = changed.flatMap((proposal) => this.buckets.get(proposal.id) ?? []);
    await saveProposals(store, db, id, changed);
    await updateBucketCounts(this.workspace, left, changed);
    await insertRevisions(store, db, id, this.revisions);
    await insertTouches(store, db, id, this.touches);
    await this.ledger.save();
  }

  private submit(actor: Actor, submission: Submission, context: Context): Answer {
    const { key, fingerprint, staged } = submission;
    const earlierId = key === null ? this.newestByFingerprint.get(fingerprint) : this.newestByKey.get(key);
    if (key !== null && earlierId !== undefined) {
      const holder = this.command(actor, earlierId, { type: "catch_up" }, context);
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

  private command(actor: Actor, id: number, command: Command, context: Context): Answer {
    const before = this.proposals.get(id);
    if (!before) throw noSuchProposal();
    const { draft, refusal } = advance(before, actor, command, context);
    // A catch-up by the worker is saved even when it finds nothing, since that resets when the proposal is next due.
    if (draft.proposal !== before || actor.type === "system") {
      this.accept(draft, command.type === "revise" && !refusal ? command.staged : undefined);
    }
    return { proposal: draft.proposal, snapshot: this.snapshot, refusal, created: false };
  }

  private accept({ proposal, events, contents, charges }: Draft, staged: StagedRevision | undefined): void {
    this.proposals.set(proposal.id, proposal);
    this.changed.set(proposal.id, proposal);
    if (staged) {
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
}

export function stagedBy(task: Task): StagedRevision | undefined {
  if ("submission" in task) return task.submission.staged;
  return task.command.type === "revise" ? task.command.staged : undefined;
}
