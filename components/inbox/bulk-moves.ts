import type { BulkMove } from "@/lib/core/view/bulk";

interface Wording {
  label: string;
  done: string;
  tone: "primary" | "danger";
  key?: string;
}

export const BULK: Record<BulkMove, Wording> = {
  approve: { label: "Approve", done: "Approved", tone: "primary", key: "a" },
  reject: { label: "Reject", done: "Rejected", tone: "danger", key: "r" },
  renew: { label: "Renew", done: "Renewed", tone: "primary" },
  withdraw: { label: "Withdraw", done: "Withdrawn", tone: "danger" },
};
