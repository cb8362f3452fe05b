import type { RevisionContent } from "../core/envelope/revision";
import type { Context, StoredFacts } from "../core/lifecycle/draft";
import type { Proposal } from "../core/lifecycle/proposal";
import type { Authority } from "../core/policy/quorum";
import { log } from "../store/log";
import type { Reader } from "../store/proposals";
import { envelopeForRules } from "../store/revisions";
import { stagedFingerprint, targetFingerprint } from "../targets/fingerprint";
import type { BudgetLedger } from "./budget-ledger";

/** What the lifecycle needs to know beside the proposal. */
export function contextFor({ roster, policy }: Authority, now: number, ledger: BudgetLedger): Context {
  return {
    now,
    roster,
    policy,
    budgets: ledger.spent,
    targetFingerprint: (target, operation) => targetFingerprint(policy, target, operation),
  };
}

/** What it needs in order to classify a proposal again. Null when the revision is missing or damaged. */
export async function storedFactsFor(
  reader: Reader,
  proposal: Proposal,
  content: RevisionContent | null,
): Promise<StoredFacts | null> {
  const fingerprint = await stagedFingerprint(reader, proposal, content?.target ?? "");
  try {
    if (!content) throw new Error("The revision is missing");
    return { envelope: envelopeForRules(content), targetFingerprint: fingerprint };
  } catch (error) {
    log.error({ err: error, workspace: reader.id, proposal: proposal.id }, "A stored revision cannot be read");
    return null;
  }
}
