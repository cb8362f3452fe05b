import type { Actor } from "../core/actor";
import type { Reference } from "../core/lifecycle/reference";
import { Refusal } from "../core/refusal";
import type { Store } from "../store/store";
import { decideProposal } from "./decide";
import { getProposal } from "./get";

import { reviseProposal } from "./revise";

/** The edit stands even when the approval does not, as when it brings in a rule that the editor has not seen. */
export async function reviseAndApprove(
  store: Store,
  actor: Actor,
  reference: Reference,
  input: Record<string, unknown>,
) {
  const { reason, ...revision } = input;
  const { policy: before } = (await getProposal(store, actor, reference)).proposal;
  const revised = await reviseProposal(store, actor, reference, revision);
  const {
    policy,
    revision: { hash },
  } = revised.proposal;
  if (revision.envelope && revised.content?.sealed) {
    return { ...revised, notApproved: "Look at what it now changes, then approve." };
  }
  const newRule = policy.rules.find(
    ({ name, outcome }) => outcome !== "allow" && !before.rules.some((rule) => rule.name === name),
  );
  if (newRule) return { ...revised, notApproved: `It is not approved, because rule ${newRule.name} now applies.` };
  try {
    return await decideProposal(store, actor, reference, { verdict: "approve", hash, reason });
  } catch (error) {
    if (error instanceof Refusal) return { ...revised, notApproved: `It is not approved. ${error.message}` };
    throw error;
  }
}
