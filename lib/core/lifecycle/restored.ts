import type { Actor } from "../actor";
import { SYSTEM } from "../actor";
import { iso } from "../time";
import { BY_SYSTEM, type Draft } from "./draft";
import type { Attempt } from "./execution";
import { currentAttempt } from "./execution";
import { keepWithPeople, personOnlyBecause } from "./keep-with-people";
import { isApprovedPlan } from "./proposal";

export interface Restored {
  type: "restored";
  /** The store knows nothing of what happened after this. */
  since: number;
}

/** Whatever was open in a backup may have been decided, revised or run since, so none of it is acted on unseen. */
export function restored(draft: Draft, _actor: Actor, { since }: Restored): void {
  const { proposal, context } = draft;
  if (proposal.restoredFrom === since) return;
  const { status, revision } = proposal;
  draft.update({ restoredFrom: since, personOnly: personOnlyBecause("It was restored from a backup") });
  const reason = `It was restored from a backup of ${iso(since)}, and may have run since.`;

  if (!["approved", "executing", "unknown"].includes(status) || isApprovedPlan(proposal)) {
    if (status === "pending") {
      keepWithPeople(draft, "It was restored from a backup");
      draft.update({ approvals: [] });
    }
    draft.record("proposal.restored", BY_SYSTEM, { reason });
    return;
  }

  const supposed: Attempt = {
    claimId: "restored",
    revision: revision.number,
    hash: revision.hash,
    by: SYSTEM,
    startedAt: since,
    leaseUntil: context.now,
    report: null,
    resolution: null,
  };
  // No receipt can settle it, since a revision that the backup never saw may be the one that ran.
  draft.schedule(null);
  if (!currentAttempt(proposal)) draft.addAttempt(supposed);
  draft.update({ status: "executing" });
  draft.move("unknown", "proposal.restored", BY_SYSTEM, { reason });
}
