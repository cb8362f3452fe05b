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
  | "done";

/** What a reviewer can do with a proposal in this status. The server has the last word. */
export function movesFor({
  proposal: { status, target, execution, executor, runs_at: runsAt, follows, awaits_receipt: awaitsReceipt },
  hasApproved,
}: Card): Move[] {
  const isPlan = target === PLAN_TARGET;
  const edit: Move[] =
    !isPlan && REVISABLE.includes(status) && execution?.outcome !== "succeeded" && follows?.as !== "undo"
      ? ["edit"]
      : [];
  switch (status) {
    case "pending":
      return ["approve", ...edit, "request_changes", ...(hasApproved ? (["revoke"] as const) : []), "reject"];
    case "needs_revision":
      return [...edit, "reject"];
    case "approved":
      return [
        ...(executor === "server" && !runsAt ? (["execute"] as const) : []),
        ...(isPlan ? (["done"] as const) : []),
        "revoke",
        ...edit,
        "request_changes",
        "reject",
      ];
    case "stale":
    case "expired":
    case "failed":
      return execution?.outcome === "succeeded" ? ["withdraw"] : ["renew", ...edit, "withdraw"];
    case "unknown":
      return awaitsReceipt ? [] : ["resolve"];
    case "executed":
      return execution?.can_undo ? ["undo"] : [];
    case "executing":
    case "rejected":
    case "denied":
    case "withdrawn":
      return [];
  }
}
