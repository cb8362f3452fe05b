import type { Actor } from "../actor";
import { quorumsAreMet } from "./approvals";
import { isRevoked } from "./catch-up";
import { requireAnswered } from "./claim";
import { BY_SYSTEM, type Draft } from "./draft";
import { nextLook } from "./finish";
import { refuseForStatus } from "./guards";
import { currentAttempt, successOf } from "./proposal";
import type { Finding } from "./rechecks";
import { recordFindings } from "./rechecks";

export interface Resend {
  type: "resend";
  claimId: string;
  lease: number;
  /** What the configured sources have just answered. */
  findings: Finding[];
}

/** A call that is sent again may be the first to arrive, so all that let it start must still hold. */
function whyNotAgain({ proposal, context }: Draft, findings: Finding[]): string | null {
  if (successOf(proposal)) return "an earlier revision turned out to have run";
  if (context.now >= proposal.expiresAt) return "the proposal has expired";
  if (isRevoked(proposal, context)) return "the agent's key was revoked";
  if (proposal.policy.version !== context.policy.version) return "the settings have changed";
  if (!quorumsAreMet(proposal, context)) return "its approval no longer meets today's roles";
  const failed = findings.find(({ passed }) => passed === false);
  return failed ? `the re-check ${failed.condition} failed` : null;
}

/** Lets one node repeat a call with an unknown outcome, to a target that is idempotent. */
export function resend(draft: Draft, _actor: Actor, { claimId, lease, findings }: Resend): void {
  const { proposal, context } = draft;
  const isDue = proposal.runAt !== null && proposal.runAt <= context.now;
  if (proposal.status !== "unknown" || !isDue || currentAttempt(proposal)?.claimId !== claimId) {
    throw refuseForStatus(proposal);
  }

  const why = whyNotAgain(draft, findings);
  if (why) {
    draft.update({ runAt: null, note: `The call may have arrived. It is not sent again, because ${why}.` });
    draft.record("proposal.unknown", BY_SYSTEM, { reason: draft.proposal.note, ...recordFindings(draft, findings) });
    throw refuseForStatus(draft.proposal);
  }

  draft.update({ runAt: nextLook(draft) });
  requireAnswered(proposal, findings);
  draft.update({ runAt: context.now + lease, tries: proposal.tries + 1 });
  draft.record("proposal.resent", BY_SYSTEM, recordFindings(draft, findings));
}
