import { REVISABLE } from "@/lib/core/lifecycle/status";
import { PLAN_TARGET } from "@/lib/core/targets/staging";
import type { Card } from "@/lib/core/view/card";

export type Move =
  | "approve"
  | "edit"
  | "request_changes"
  | "revoke"
  | "reject"
  | "renew"
  | "withdraw"
  | "resolve"
  | "execute"
  | "undo"
  | "put_back"
  | "done";

/** What a reviewer can do with a proposal in this status. The server has the last word. */
export function movesFor({
  proposal: { status, target, execution, executor, runs_at: runsAt, follows, awaits_receipt: awaitsReceipt },
  hasApproved,
  undoneBy,
  rows,
}: Card): Move[] {
  const isPlan = target === PLAN_TARGET;
  const edit: Move[] =
    !isPlan && REVISABLE.includes(status) && execution?.outcome !== "succeeded" && follows?.as !== "undo"
      ? ["edit"]
      : [];
  // No agent stands behind an undo to change it.
  const sendBack: Move[] = follows?.as === "undo" ? [] : ["request_changes"];
  switch (status) {
    case "pending":
      return ["approve", ...edit, ...sendBack, ...(hasApproved ? (["revoke"] as const) : []), "reject"];
    case "needs_revision":
      return [...edit, "reject"];
    case "approved":
      return [
        ...(executor === "server" && !runsAt ? (["execute"] as const) : []),
        ...(isPlan ? (["done"] as const) : []),
        "revoke",
        ...edit,
        ...sendBack,
        "withdraw",
        "reject",
      ];
    case "stale":
    case "expired":
    case "failed":
      return execution?.outcome === "succeeded"
        ? ["withdraw"]
        : [...(rows.moved.length > 0 ? (["approve"] as const) : []), "renew", ...edit, "withdraw"];
    case "unknown":
      return awaitsReceipt ? [] : ["resolve"];
    case "executed":
      return execution?.can_undo && !undoneBy ? ["undo"] : [];
    case "executing":
    case "rejected":
    case "denied":
    case "withdrawn":
      return [];
  }
}

/** Why one of those moves would be refused, as far as the card knows. */
export function whyNotMove(move: Move, card: Card, untickedCount: number): string | null {
  if (move === "renew" || move === "edit") return card.cannotRevise;
  if (move === "undo") return card.cannotUndo;
  if (move !== "approve") return null;
  const isEmpty = untickedCount > 0 && untickedCount === card.proposal.changes.length;
  return isEmpty ? "No row is selected. Tick one, or reject the proposal." : card.cannotApprove;
}
