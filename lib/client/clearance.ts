import { type Countersign, isWaiting } from "./countersign.js";
import { type CallOptions, CountersignError } from "./transport.js";
import type { Attestation, Proposal } from "./types.js";

export interface ClearanceOptions extends CallOptions {
  /** What the caller will do. A revision may name another operation, whose approval does not cover this one. */
  operation: string;
  claimId: string;
  leaseSeconds?: number | undefined;
  /** Answers one re-check for the approved revision. */
  recheck(condition: string, approved: Proposal): Promise<boolean | undefined> | boolean | undefined;
}

export type Clearance =
  | { is: "claimed"; proposal: Proposal }
  | { is: "done"; result: unknown }
  /** With words that a model can act on. */
  | { is: "refused"; proposal: Proposal; text: string };

/** Refusals of a claim that only mean that the proposal has moved on since it was read. */
const MOVED_ON = ["hash_mismatch", "not_approved", "stale", "expired", "already_claimed", "already_executed"];

/** Waits for a decision, and claims the proposal if it is approved and its re-checks hold. */
export async function awaitClearance(
  client: Countersign,
  submitted: Proposal,
  options: ClearanceOptions,
): Promise<Clearance> {
  const { signal, claimId: claim_id, leaseSeconds: lease_seconds } = options;
  for (let proposal = submitted; ; proposal = await client.get(proposal, { signal })) {
    if (isWaiting(proposal)) proposal = await client.wait(proposal, { signal });
    if (proposal.execution?.outcome === "succeeded") return { is: "done", result: proposal.execution.result };
    if (proposal.status !== "approved") return { is: "refused", proposal, text: whyNot(proposal) };
    if (folded(proposal.envelope.target_system.operation) !== folded(options.operation)) {
      return { is: "refused", proposal, text: `Not done: proposal #${proposal.id} was changed to another operation.` };
    }

    const rechecks: Attestation[] = [];
    for (const { condition, answered_by: answerer } of proposal.rechecks) {
      const passed = answerer === "executor" ? await options.recheck(condition, proposal) : undefined;
      if (passed !== undefined) rechecks.push({ condition, passed });
    }
    // The claim itself is not abortable: one that was made and never heard of would leave the outcome unknown.
    signal?.throwIfAborted();
    try {
      return { is: "claimed", proposal: await client.claim(proposal, { claim_id, rechecks, lease_seconds }) };
    } catch (error) {
      if (!(error instanceof CountersignError && MOVED_ON.includes(error.code))) throw error;
    }
  }
}

const folded = (word: string) => word.trim().normalize("NFKC").toLowerCase();

/** Closes a proposal that was sent back, for a caller that has no key by which to find it again. */
export async function abandon(client: Countersign, proposal: Proposal): Promise<void> {
  if (proposal.status === "needs_revision") await client.withdraw(proposal, proposal.status_reason ?? undefined);
}

function whyNot({ id, status, status_reason: reason }: Proposal): string {
  const why = reason ? ` Reason: ${reason}` : "";
  const notDone = (what: string) => `Not done: proposal #${id} ${what}${why}`;
  switch (status) {
    case "needs_revision":
      return notDone("needs changes. Make them and call again.");
    case "rejected":
      return notDone("was rejected by a reviewer. Do not try the same again.");
    case "denied":
      return notDone("is denied by policy. Do not try the same again.");
    case "unknown":
      return `Proposal #${id} may or may not have been carried out. Do not try again: a person will find out.`;
    case "stale":
      return notDone("is stale. Check the facts before you ask again.");
    default:
      return notDone(`has the status ${status}.`);
  }
}
