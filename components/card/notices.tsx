import { nameOf } from "@/lib/core/actor";
import { REVISABLE } from "@/lib/core/lifecycle/status";
import { PLAN_TARGET } from "@/lib/core/targets/staging";
import type { Card } from "@/lib/core/view/card";
import type { ProposalView } from "@/lib/core/view/detail";
import type { Tone } from "../ui/badge";
import { Notice } from "../ui/notice";
import { ProposalLink } from "../ui/page-link";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { statusLabel } from "./badges";

const VERDICTS = {
  approve: ["Approved", "good"],
  reject: ["Rejected", "bad"],
  request_changes: ["Changes requested", "warn"],
  revoke: ["Approval revoked", "warn"],
} satisfies Record<string, [string, Tone]>;

const FOLLOWS = {
  takeover: "This takes the place of ",
  possible_duplicate: "Possible duplicate: the agent asked for the same in ",
  undo: "This undoes ",
};

/** Why the proposal stands where it does, when no decision says. */
function explain({
  status,
  target,
  status_reason: reason,
  decision,
  execution,
  awaits_receipt: awaitsReceipt,
}: ProposalView): string | null {
  if (execution?.outcome === "succeeded" && status !== "executed") {
    return `A late result says that revision ${execution.revision} did run. Nothing more will run for this proposal.`;
  }
  if (execution?.receipt) return `Committed, with receipt ${execution.receipt.id} in table ${execution.receipt.table}.`;
  if (status === "unknown" && awaitsReceipt) return reason;
  if (status === "unknown") {
    return `${reason ?? "The executor could not tell what happened."} Check the target, then resolve it.`;
  }
  if (execution?.resolution)
    return `${target === PLAN_TARGET ? "Marked done" : "Resolved"} by ${nameOf(execution.resolution.by)}: ${execution.resolution.reason}`;
  if (status === "withdrawn") return reason && `Withdrawn: ${reason}`;
  return reason === decision?.reason ? null : reason;
}

export function Notices({ card: { proposal, related, withdraws } }: { card: Card }) {
  const { decision, follows, approvals } = proposal;
  const explanation = explain(proposal);
  return (
    <>
      {explanation && (
        <Notice tone={proposal.status === "executed" ? "neutral" : "warn"}>
          <Text limit={2_000}>{explanation}</Text>
        </Notice>
      )}
      {decision && (
        <Notice tone={VERDICTS[decision.verdict][1]}>
          {VERDICTS[decision.verdict][0]} by {decision.by.type === "user" ? "" : `${decision.by.type} `}
          {(decision.verdict === "approve" && approvals.given.length > 1 ? approvals.given : [decision])
            .map(({ by }) => nameOf(by))
            .join(" and ")}
          , <Time at={decision.at} as="ago" />
          {decision.reason ? (
            <>
              : “<Text limit={2_000}>{decision.reason}</Text>”
            </>
          ) : (
            "."
          )}
        </Notice>
      )}
      {proposal.restored_from && REVISABLE.includes(proposal.status) && (
        <Notice tone="warn">
          Restored from a backup of <Time at={proposal.restored_from} as="minute" />. It may have been decided or run
          since: check the target first.
        </Notice>
      )}
      {withdraws && (
        <Notice tone="info">
          This withdraws <ProposalLink id={withdraws.id} className="font-medium underline" /> “
          <Text>{withdraws.title}</Text>”, now {statusLabel(withdraws.status).toLowerCase()}.
        </Notice>
      )}
      {follows && (
        <Notice tone={follows.as === "undo" ? "info" : "warn"}>
          {FOLLOWS[follows.as]}
          <ProposalLink id={follows.id} className="font-medium underline" />
          {follows.as === "takeover" ? ", which was turned down." : "."}
        </Notice>
      )}
      {related
        .filter(({ id }) => id !== follows?.id)
        .map(({ id, status, title }) => (
          <Notice key={id} tone="warn">
            <ProposalLink id={id} className="font-medium underline" /> “<Text>{title}</Text>”{" "}
            {status === "rejected"
              ? "was for the same record, and was rejected."
              : `is also open for this record (${statusLabel(status).toLowerCase()}).`}
          </Notice>
        ))}
      {Object.keys(proposal.late_args ?? {}).length > 0 && follows?.as !== "undo" && (
        <Notice tone="warn">
          Whoever executes this supplies {Object.keys(proposal.late_args ?? {}).join(", ")} after approval, so your
          approval does not cover those values. The receipt records them.
        </Notice>
      )}
      {proposal.changes_outdated && (
        <Notice tone="warn">
          A reviewer edited the action, so the diff that the agent stated no longer holds and was removed.
        </Notice>
      )}
    </>
  );
}
