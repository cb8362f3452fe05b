import type { Draft } from "./draft";
import type { Proposal } from "./proposal";

/** Whether reviewers or the server have the next move, so that its agent can only wait. */
export function isWaiting({ status, execution }: Proposal): boolean {
  return status === "pending" || execution.next !== null;
}

/** Marks the step that ends a wait, which is when a `callback_url` is called. `before` is absent for a new proposal. */
export function markCallback({ proposal, events }: Draft, before?: Proposal): void {
  const wasWaiting = !before || isWaiting(before) || before.revision.number !== proposal.revision.number;
  const last = events.at(-1);
  if (last && proposal.revision.callback && wasWaiting && !isWaiting(proposal)) last.data.calls_back = true;
}
