import { nameOf } from "@/lib/core/actor";
import { REVISABLE } from "@/lib/core/lifecycle/status";
import { PLAN_TARGET } from "@/lib/core/targets/staging";
import { plural } from "@/lib/core/text";
import type { Card } from "@/lib/core/view/card";
import type { ProposalView } from "@/lib/core/view/detail";
import { positionsOf } from "@/lib/core/view/rows";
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
  if (status === "withdrawn") return reason ? `Withdrawn: ${reason}` : "Withdrawn.";
  return reason === decision?.reason ? null : reason;
}

/** The last decision. An approval that came to nothing is past, and must not read as good news. */
function Decision({ proposal: { decision, approvals, status } }: { proposal: ProposalView }) {
  if (!decision) return null;
  const { verdict, by, at, reason } = decision;
  const isPast = verdict === "approve" && !["approved", "executing", "executed", "unknown"].includes(status);
  const [label, tone] = isPast ? (["It had been approved", "neutral"] as const) : VERDICTS[verdict];
  const deciders = verdict === "approve" && approvals.given.length > 1 ? approvals.given : [decision];
  return (
    <Notice tone={tone}>
      {label} by {by.type === "user" ? "" : `${by.type} `}
      {deciders.map((one) => nameOf(one.by)).join(" and ")}, <Time at={at} as="ago" />
      {reason ? (
        <>
          : “<Text limit={2_000}>{reason}</Text>”
        </>
      ) : (
        "."
      )}
    </Notice>
  );
}

function relationOf({ status, shares }: Card["related"][number]): string {
  if (status === "rejected") return `was for the same ${shares}, and was rejected.`;
  return `is also open for this record (${statusLabel(status).toLowerCase()}).`;
}

export function Notices({ card: { proposal, related, withdraws, undoneBy, rows } }: { card: Card }) {
  const { follows, status } = proposal;
  const explanation = explain(proposal);
  const isCovered = ["approved", "executing", "executed"].includes(status);
  const overruled = isCovered ? positionsOf(rows.unticked, proposal.changes).length : 0;
  return (
    <>
      {undoneBy && (
        <Notice tone="info">
          {undoneBy.status === "executed"
            ? `This was ${undoneBy.isPartial ? "partly " : ""}undone by `
            : "An undo of this was proposed in "}
          <ProposalLink id={undoneBy.id} className="font-medium underline" />
          {undoneBy.status === "executed" ? "." : `, now ${statusLabel(undoneBy.status).toLowerCase()}.`}
        </Notice>
      )}
      {explanation && (
        <Notice tone={status === "executed" ? "neutral" : "warn"}>
          <Text limit={2_000}>{explanation}</Text>
        </Notice>
      )}
      <Decision proposal={proposal} />
      {status === "pending" && rows.untickedBy.length > 0 && (
        <Notice tone="warn">
          {rows.untickedBy.join(" and ")} unticked some rows, without approving yet. Your approval goes by your own
          ticks.
        </Notice>
      )}
      {overruled > 0 && (
        <Notice tone="warn">You had unticked {plural(overruled, "row")}, but it was approved with every row.</Notice>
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
        .map((other) => (
          <Notice key={other.id} tone="warn">
            <ProposalLink id={other.id} className="font-medium underline" /> “<Text>{other.title}</Text>”{" "}
            {relationOf(other)}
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
