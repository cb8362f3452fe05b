import type { Actor, Person } from "../actor";
import { identityOf, sameIdentity } from "../actor";
import { whyForbidden } from "../permissions";
import type { Authority } from "../policy/quorum";
import type { Refusal } from "../refusal";
import { standingApprovals } from "./approvals";
import type { Draft } from "./draft";
import { refuse, refuseForStatus } from "./guards";
import { keepWithPeople } from "./keep-with-people";
import type { Proposal } from "./proposal";

export interface ChooseRows {
  type: "choose_rows";
  /** Of all the rows that this reviewer now has unticked; undefined for none. */
  digest: string | undefined;
}

export function rowChoicesOf({ rowChoices }: Proposal, actor: Actor): string | undefined {
  return actor.type === "user" ? rowChoices?.[actor.email] : undefined;
}

/** An approval stands for every row, so rows cannot be unticked beside one. */
export function whyCannotChooseRows(proposal: Proposal, person: Person, authority: Authority): string | null {
  if (proposal.status !== "pending") return refuseForStatus(proposal).message;
  const hasApproved = standingApprovals(proposal, authority).some(({ by }) => sameIdentity(by, identityOf(person)));
  return hasApproved
    ? "You have approved every row. Revoke your approval to leave some out."
    : whyForbidden(person, "decide");
}

/** Notes that a reviewer has unticked rows. It is their own draft, so it is no event until they approve. */
export function chooseRows(draft: Draft, actor: Actor, { digest }: ChooseRows): void {
  const { proposal, context } = draft;
  if (actor.type !== "user") throw refuse(proposal, "forbidden", "Only a person leaves rows out.");
  const why = whyCannotChooseRows(proposal, actor, context);
  if (why) throw refuse(proposal, "forbidden", why);
  const { [actor.email]: _replaced, ...others } = proposal.rowChoices ?? {};
  draft.update({ rowChoices: digest ? { ...others, [actor.email]: digest } : others });
  if (!digest || proposal.firstUntickedIn) return;
  draft.update({ firstUntickedIn: proposal.revision.number });
  // Or a reviewing agent, or a rule that allows the agent's next revision, could approve the unticked rows.
  if (!proposal.personOnly) keepWithPeople(draft, "A reviewer unticked rows");
}

/** Whichever way an approval comes in, it cannot pass over rows that its giver has unticked. */
export function requireRowChoices(proposal: Proposal, actor: Actor, accountedFor: string | undefined): void {
  if (rowChoicesOf(proposal, actor) !== accountedFor) throw rowChoicesChanged(proposal);
}

export function rowChoicesChanged(proposal: Proposal): Refusal {
  return refuse(proposal, "conflict", "You have changed which rows are ticked, in another place. Look at them again.");
}
