import { REVISABLE } from "@/lib/core/lifecycle/status";
import type { Card } from "@/lib/core/view/card";

export type Move = "approve" | "edit" | "request_changes" | "revoke" | "reject" | "renew" | "withdraw" | "resolve";

/** What a reviewer can do with a proposal in this status. The server has the last word. */
export function movesFor({ proposal: { status, execution }, hasApproved }: Card): Move[] {
  const edit: Move[] = REVISABLE.includes(status) && execution?.outcome !== "succeeded" ? ["edit"] : [];
  switch (status) {
    case "pending":
      return ["approve", ...edit, "request_changes", ...(hasApproved ? (["revoke"] as const) : []), "reject"];
    case "needs_revision":
      return [...edit, "reject"];
    case "approved":
      return ["revoke", ...edit, "request_changes", "reject"];
    case "stale":
    case "expired":
    case "failed":
      return edit.length > 0 ? ["renew", "edit", "withdraw"] : ["withdraw"];
    case "unknown":
      return ["resolve"];
    case "executing":
    case "executed":
    case "rejected":
    case "denied":
    case "withdrawn":
      return [];
  }
}

export function whyConfirm({ proposal }: Card): string | null {
  const reasons = [
    proposal.risk === "sensitive" && "is sensitive",
    proposal.reversible === false && "cannot be undone",
  ].filter(Boolean);
  return reasons.length > 0 ? `This action ${reasons.join(" and ")}.` : null;
}
