import type { AuditEvent } from "../core/event";
import { personOnlyBecause } from "../core/lifecycle/keep-with-people";
import type { Proposal } from "../core/lifecycle/proposal";
import { personOnlyFor } from "../core/lifecycle/submit";
import type { Store } from "../store/store";
import { timelineOf } from "../views/present";

export type Objection = "rejected" | "sent back" | "edited" | "revoked";

/** One revision as its agent sent it, in the circumstances that it was classified in. */
export interface PastSubmission {
  proposal: Proposal;
  number: number;
  at: number;
  personOnly: string | null;
  /** What a person did to it. */
  objection: Objection | null;
}

const STEPPED_IN = personOnlyBecause("A reviewer had stepped in");

function objectionIn({ type, data }: AuditEvent): Objection | null {
  if (type === "proposal.revised") return data.changed || data.left_out ? "edited" : null;
  if (type === "proposal.changes_requested") return "sent back";
  if (type === "proposal.approval_revoked") return "revoked";
  return type === "proposal.rejected" ? "rejected" : null;
}

const OBJECTIONS = { approve: null, reject: "rejected", request_changes: "sent back", revoke: "revoked" } as const;

/** Oldest first. A reviewer's own revisions are not among them: what matters is what the agent sent. */
export async function submissionsOf(store: Store, workspaceId: number, proposal: Proposal): Promise<PastSubmission[]> {
  const { decision, revision, createdAt, follows } = proposal;
  let latest: PastSubmission = {
    proposal,
    number: 1,
    at: createdAt,
    personOnly: personOnlyFor(follows),
    objection: null,
  };
  // Most have one revision that nobody stepped in on, and their state says all that their log would.
  if (revision.number === 1 && !proposal.personOnly)
    return [{ ...latest, objection: decision?.by.type === "user" ? OBJECTIONS[decision.verdict] : null }];

  const submissions = [latest];
  for (const event of await timelineOf(store, workspaceId, proposal.id)) {
    if (event.actor.type === "user") {
      const objection = objectionIn(event);
      if (objection === "rejected" || !latest.objection) latest.objection = objection;
    } else if (event.type === "proposal.revised") {
      const hadSteppedIn = latest.objection !== null || event.data.revision > (proposal.firstUntickedIn ?? Infinity);
      const personOnly = latest.personOnly ?? (hadSteppedIn ? STEPPED_IN : null);
      latest = { proposal, number: event.data.revision, at: Date.parse(event.at), personOnly, objection: null };
      submissions.push(latest);
    }
  }
  return submissions;
}
