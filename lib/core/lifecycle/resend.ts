import type { Actor } from "../actor";
import { quorumsAreMet } from "./approvals";
import { isRevoked } from "./catch-up";
import { requireAnswered } from "./claim";
import { BY_SYSTEM, type Draft } from "./draft";
import { currentAttempt, successOf } from "./execution";
import type { Finding } from "./finding";
import { retryAt } from "./finish";
import { refuseForStatus } from "./guards";
import { recordFindings } from "./rechecks";
import { awaitsCall, reclassify, requireSettings, whyRetargeted } from "./reclassify";

export interface Resend {
  type: "resend";
  claimId: string;
  /** The settings that the caller took the target and its re-checks from. */
  settingsVersion: number;
  lease: number;
  /** What the configured sources have just answered. */
  findings: Finding[];
}

/** New settings stop the repeats only where they would have stopped the proposal. */
function whySettingsForbid(draft: Draft): string | null {
  if (draft.proposal.policy.version === draft.context.policy.version) return null;
  if (whyRetargeted(draft)) return "its target has changed in the settings";
  reclassify(draft);
  const { outcome } = draft.proposal.policy;
  const lostItsRule = currentAttempt(draft.proposal)?.resumes && awaitsCall(draft.proposal.policy);
  return outcome === "deny" || outcome === "needs_context" || lostItsRule ? "today's rules do not allow it" : null;
}

/** A call that is sent again may be the first to arrive, so all that let it start must still hold. */
function whyNotAgain(draft: Draft, findings: Finding[]): string | null {
  const forbidden = whySettingsForbid(draft);
  if (forbidden) return forbidden;
  const { proposal, context } = draft;
  if (successOf(proposal)) return "an earlier revision turned out to have run";
  if (context.now >= proposal.expiresAt) return "the proposal has expired";
  if (isRevoked(proposal, context)) return "the agent's key was revoked";
  if (!quorumsAreMet(proposal, context)) return "its approval no longer meets today's rules and roles";
  const failed = findings.find(({ passed }) => passed === false);
  return failed ? `the re-check ${failed.condition} failed` : null;
}

/** Lets one node repeat a call with an unknown outcome, to a target that is idempotent. */
export function resend(draft: Draft, _actor: Actor, { claimId, settingsVersion, lease, findings }: Resend): void {
  const { proposal, context } = draft;
  const { next, tries } = proposal.execution;
  if (next?.type !== "resend" || next.at > context.now || currentAttempt(proposal)?.claimId !== claimId) {
    throw refuseForStatus(proposal);
  }

  requireSettings(draft, settingsVersion);
  const why = whyNotAgain(draft, findings);
  if (why) {
    const reason = `The call may have arrived. It is not sent again, because ${why}.`;
    draft.update({ note: reason });
    draft.schedule(null);
    draft.record("proposal.unknown", BY_SYSTEM, { reason, ...recordFindings(draft, findings) });
    throw refuseForStatus(draft.proposal);
  }

  draft.schedule({ type: "resend", at: retryAt(draft, "resend") });
  requireAnswered(draft.proposal, findings);
  draft.updateExecution({ tries: tries + 1, next: { type: "lease_ends", at: context.now + lease } });
  draft.record("proposal.resent", BY_SYSTEM, recordFindings(draft, findings));
}
