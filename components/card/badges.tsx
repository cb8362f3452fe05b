import type { Status } from "@/lib/core/lifecycle/status";
import { PLAN_TARGET } from "@/lib/core/targets/staging";
import { sentenceCase, shorten } from "@/lib/core/text";
import type { ProposalView } from "@/lib/core/view/detail";
import { Badge, type Tone } from "../ui/badge";
import { Marked } from "../ui/text";

const STATUSES: Record<Status, { label: string; ran: string; tone: Tone }> = {
  pending: { label: "Waiting", ran: "nothing has run", tone: "warn" },
  needs_revision: { label: "Sent back", ran: "nothing has run", tone: "warn" },
  approved: { label: "Approved", ran: "not run yet", tone: "info" },
  executing: { label: "Running", ran: "no result yet", tone: "info" },
  unknown: { label: "Unknown", ran: "it may have run", tone: "bad" },
  stale: { label: "Stale", ran: "nothing ran", tone: "bad" },
  expired: { label: "Expired", ran: "nothing ran", tone: "neutral" },
  failed: { label: "Failed", ran: "it had no effect", tone: "bad" },
  executed: { label: "Executed", ran: "it ran once", tone: "good" },
  rejected: { label: "Rejected", ran: "nothing ran", tone: "neutral" },
  denied: { label: "Denied", ran: "nothing ran", tone: "neutral" },
  withdrawn: { label: "Withdrawn", ran: "nothing ran", tone: "neutral" },
};

export function statusLabel(status: Status): string {
  return STATUSES[status].label;
}

export function StatusBadge({ status }: { status: Status }) {
  return <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>;
}

/** The status, and whether anything has run, which a late result can set against it and a restore puts in doubt. */
export function RunBadge({
  proposal: { status, execution, target, restored_from: restoredFrom },
}: {
  proposal: ProposalView;
}) {
  const { label, ran, tone } = STATUSES[status];
  if (target === PLAN_TARGET) return <Badge tone={tone}>{`${status === "executed" ? "Done" : label} · a plan`}</Badge>;
  const ranAfterAll = execution?.outcome === "succeeded" && status !== "executed";
  const known = restoredFrom && !execution ? STATUSES.unknown.ran : ran;
  return <Badge tone={ranAfterAll ? "bad" : tone}>{`${label} · ${ranAfterAll ? "but it did run" : known}`}</Badge>;
}

const RISK_TONES = new Map<string, Tone>([
  ["low", "neutral"],
  ["sensitive", "bad"],
  ["blocked", "bad"],
]);

export function RiskBadge({ risk }: { risk: string }) {
  return (
    <Badge tone={RISK_TONES.get(risk) ?? "warn"}>
      <Marked>{shorten(sentenceCase(risk), 20)}</Marked>
    </Badge>
  );
}
