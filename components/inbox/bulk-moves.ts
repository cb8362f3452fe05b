import type { Status } from "@/lib/core/lifecycle/status";
import { whyCautious } from "@/lib/core/policy/caution";
import type { BulkMove } from "@/lib/core/view/list";
import type { ProposalSummary } from "@/lib/core/view/summary";
import { statusLabel } from "../card/badges";

interface Wording {
  label: string;
  done: string;
  from: readonly Status[];
  key?: string;
}

export const BULK: Record<BulkMove, Wording> = {
  approve: { label: "Approve", done: "Approved", from: ["pending"], key: "a" },
  reject: { label: "Reject", done: "Rejected", from: ["pending", "needs_revision", "approved"], key: "r" },
  renew: { label: "Renew", done: "Renewed", from: ["stale", "expired", "failed"] },
  withdraw: { label: "Withdraw", done: "Withdrawn", from: ["stale", "expired", "failed"] },
};

/** Why a ticked proposal stays out of a move, if it does. The server has the last word. */
export function whyLeftOut(move: BulkMove, proposal: ProposalSummary): string | null {
  if (!BULK[move].from.includes(proposal.status)) return `Its status is ${statusLabel(proposal.status).toLowerCase()}.`;
  const caution = move === "approve" && whyCautious(proposal);
  return caution ? `${caution} Approve it from its card.` : null;
}
