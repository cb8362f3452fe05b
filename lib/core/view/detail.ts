import type { Identity } from "../actor";
import type { Change } from "../envelope/changes";
import type { Json, JsonObject } from "../json/value";
import { countedToward } from "../lifecycle/approvals";
import type { Attempt } from "../lifecycle/execution";
import { currentAttempt, successOf } from "../lifecycle/execution";
import type { Proposal } from "../lifecycle/proposal";
import { rechecksOf } from "../lifecycle/rechecks";
import { awaitsReceipt } from "../lifecycle/resolve";
import { approversOf } from "../policy/quorum";
import { capabilityOf, commitOf } from "../targets/commit";
import type { Drift, ReadEvidence } from "../targets/staging";
import { iso } from "../time";
import { nextStep } from "./next-step";
import { decisionView, summaryOf, type ViewContext } from "./summary";

/** The attempt that callers are told about: one that ran, on any revision, comes first. */
export function shownAttempt(proposal: Proposal): Attempt | undefined {
  return successOf(proposal) ?? currentAttempt(proposal);
}

export function executionOf(proposal: Proposal, attempt: Attempt, undoneBy: number | null) {
  const { report, resolution } = attempt;
  const ending = report?.outcome === "succeeded" ? report : (resolution ?? report);
  return {
    outcome: ending?.outcome ?? (proposal.status === "unknown" ? ("unknown" as const) : null),
    revision: attempt.revision,
    by: attempt.by,
    started_at: iso(attempt.startedAt),
    lease_expires_at: iso(attempt.leaseUntil),
    finished_at: ending ? iso(ending.at) : null,
    receipt: attempt.receipt ?? null,
    can_undo: attempt.writtenHash !== undefined && undoneBy === null,
    undone_by: undoneBy,
    resolution: resolution && { ...resolution, at: iso(resolution.at) },
  };
}

/** Everything in the answer but the parts that are stored as text and spliced in. */
export function detailOf(proposal: Proposal, context: ViewContext) {
  const { policy, decision, checks, execution } = proposal;
  return Object.assign(summaryOf(proposal, context), {
    status_reason: proposal.note,
    restored_from: proposal.restoredFrom === undefined ? null : iso(proposal.restoredFrom),
    follows: proposal.follows,
    changes_source: proposal.revision.isRead ? "target" : "agent",
    target_kind: proposal.revision.kind,
    runs_at: execution.next?.type === "start" ? iso(execution.next.at) : null,
    commit: commitOf(proposal, context.policy),
    awaits_receipt: awaitsReceipt(proposal, context.policy),
    late_args: capabilityOf(proposal, context.policy)?.late_args,
    changes_outdated: proposal.revision.diffOutdated,
    policy_decision: {
      status: policy.outcome,
      reason: policy.reason,
      rules: policy.rules.map((rule) => rule.name),
      matches: policy.rules,
      risk_from: policy.riskFrom,
      quorums: policy.quorums.map((quorum) => ({
        rule: quorum.rule,
        approvers: approversOf(quorum),
        required: quorum.required,
        given: countedToward(quorum, proposal, context).length,
        independent: quorum.independent,
        escalated: quorum.escalation?.reached ?? false,
      })),
    },
    decision: decision && decisionView(decision),
    rechecks: rechecksOf(proposal).map(({ condition, source, answeredBy }) => {
      const answers = checks.filter(
        (check) =>
          check.condition === condition &&
          (answeredBy === "executor"
            ? check.by.type !== "system"
            : check.by.type === "system" && check.source === source),
      );
      const check = answers.find(({ passed }) => !passed) ?? answers[0];
      const result = check ? { passed: check.passed, detail: check.detail, at: iso(check.at), by: check.by } : null;
      return { condition, source, answered_by: answeredBy === "executor" ? answeredBy : ("server" as const), result };
    }),
    next: nextStep(proposal, context),
  });
}

export interface CommentView {
  text: string;
  at: string;
  by: Identity;
  revision: number;
}

type ExecutionView = ReturnType<typeof executionOf> & { result: Json };

/** A proposal as every call on one answers. */
export type ProposalView = ReturnType<typeof detailOf> & {
  envelope: JsonObject;
  changes: Change[];
  evidence: ReadEvidence[];
  drift: Drift[];
  execution: ExecutionView | null;
  comments: CommentView[];
};
