import { type Actor, nameOf } from "../actor";
import { type Permission, whyForbidden } from "../permissions";
import { Refusal, type RefusalCode } from "../refusal";
import { iso } from "../time";
import type { Proposal } from "./proposal";
import type { Status } from "./status";
import { canSee, isOwner } from "./visibility";

export function refuse(proposal: Proposal, code: RefusalCode, message: string): Refusal {
  return new Refusal(code, message, { status: proposal.status });
}

export function noSuchProposal(): Refusal {
  return new Refusal("not_found", "No such proposal.");
}

export function requireAccess(actor: Actor, permission: Permission, proposal: Proposal): void {
  const why = whyForbidden(actor, permission);
  const visible = canSee(actor, proposal);
  if (!visible) throw noSuchProposal();
  if (why) throw refuse(proposal, "forbidden", why);
}

/** Among agents, only the one that proposed it. */
export function requireOwnership(actor: Actor, permission: Permission, proposal: Proposal): void {
  requireAccess(actor, permission, proposal);
  if (actor.type === "agent" && !isOwner(actor, proposal)) {
    throw refuse(proposal, "forbidden", `An agent can only ${permission} its own proposals.`);
  }
}

export function requireHash(proposal: Proposal, hash: string): void {
  if (hash === proposal.revision.hash) return;
  const message = `This proposal has been revised since it was read, and is now at revision ${proposal.revision.number}. Read it again.`;
  throw refuse(proposal, "hash_mismatch", message);
}

export function requireStatus(proposal: Proposal, actor: Actor, seen: Status | undefined): void {
  if (seen === undefined || seen === proposal.status) return;
  throw canSee(actor, proposal) ? refuseForStatus(proposal) : noSuchProposal();
}

/** The refusal for a move that the status forbids. It tells the loser of a race who won. */
export function refuseForStatus(proposal: Proposal): Refusal {
  const { decision, note } = proposal;
  const who = decision ? ` by ${decision.by.type === "rule" ? "rule " : ""}${nameOf(decision.by)}` : "";
  switch (proposal.status) {
    case "expired":
      return refuse(proposal, "expired", `This proposal expired at ${iso(proposal.expiresAt)}. Nothing ran.`);
    case "stale":
      return refuse(proposal, "stale", `This proposal is stale. ${note}`);
    case "executing":
      return refuse(proposal, "already_claimed", `This proposal was approved${who} and is already running.`);
    case "unknown":
      return refuse(proposal, "already_claimed", "This proposal was claimed, and whether it ran is not yet known.");
    case "approved":
    case "rejected":
      return refuse(proposal, "already_decided", `This proposal was already ${proposal.status}${who}.`);
    case "executed":
    case "failed":
      return refuse(
        proposal,
        "already_decided",
        `This proposal was approved${who} and has already ${proposal.status}.`,
      );
    case "needs_revision":
      return refuse(
        proposal,
        "already_decided",
        `This proposal was sent back${who || " by policy"} and awaits a revision.`,
      );
    case "denied":
    case "withdrawn":
      return refuse(proposal, "already_decided", `This proposal was ${proposal.status}.`);
    case "pending":
      return refuse(proposal, "already_decided", "This proposal is still waiting for a decision.");
  }
}

export function alreadyExecuted(proposal: Proposal): Refusal {
  return refuse(proposal, "already_executed", "Proposal already executed");
}
