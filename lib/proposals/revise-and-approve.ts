import type { Actor } from "../core/actor";
import type { Decide } from "../core/lifecycle/decide";
import type { Proposal } from "../core/lifecycle/proposal";
import type { Reference } from "../core/lifecycle/reference";
import { Refusal } from "../core/refusal";
import type { Store } from "../store/store";
import type { Loaded } from "../workspace/loaded";
import { runCommand } from "../writer/run-command";
import { getProposal } from "./get";
import { reviseProposal } from "./revise";

export type Decided = Loaded & {
  /** Why a revision that its maker meant to approve was only saved. */
  notApproved?: string;
};

/** The revision stands even when the approval does not, as when it brings in a rule that its maker has not seen. */
export async function approveOwnRevision(
  store: Store,
  actor: Actor,
  before: Proposal,
  revised: Loaded,
  approval: Pick<Decide, "reason" | "inBulk" | "rowChoices">,
): Promise<Decided> {
  const { id, policy, revision } = revised.proposal;
  const newRule = policy.rules.find(
    ({ name, outcome }) => outcome !== "allow" && !before.policy.rules.some((rule) => rule.name === name),
  );
  if (newRule) return { ...revised, notApproved: `It is not approved, because rule ${newRule.name} now applies.` };
  try {
    return await runCommand(store, actor, id, { ...approval, type: "decide", verdict: "approve", hash: revision.hash });
  } catch (error) {
    if (error instanceof Refusal) return { ...revised, notApproved: `It is not approved. ${error.message}` };
    throw error;
  }
}

/** "Save and approve", for an edit. */
export async function reviseAndApprove(
  store: Store,
  actor: Actor,
  reference: Reference,
  input: unknown,
): Promise<Decided> {
  const { proposal: before } = await getProposal(store, actor, reference);
  const revised = await reviseProposal(store, actor, reference, input);
  if (revised.proposal.revision.isRead)
    return { ...revised, notApproved: "Look at what it now changes, then approve." };
  return approveOwnRevision(store, actor, before, revised, {});
}
