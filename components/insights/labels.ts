import { formatDuration } from "@/lib/core/time";
import type { Figures, Measure } from "@/lib/core/view/insights";

export const MEASURE_LABELS: Record<Measure, string> = {
  proposed: "Proposed",
  auto_approved: "Auto-approved",
  approved: "Approved",
  rejected: "Rejected",
  denied: "Denied",
  sent_back: "Sent back",
  edited: "Edited",
  executed: "Executed",
  failed: "Failed",
  stale: "Stale, so stopped",
  duplicates: "Duplicates stopped",
  expired_unreviewed: "Expired unreviewed",
};

export const OUTCOME_SERIES = [
  { label: "Auto-approved", fill: "fill-chart-1", of: (one: Figures) => one.auto_approved },
  { label: "Approved", fill: "fill-chart-2", of: (one: Figures) => one.approved },
  { label: "Rejected or denied", fill: "fill-chart-3", of: (one: Figures) => one.rejected + one.denied },
  { label: "Expired unreviewed", fill: "fill-chart-4", of: (one: Figures) => one.expired_unreviewed },
];

export type Series = (typeof OUTCOME_SERIES)[number];

export const asCount = (count: number) => count.toLocaleString("en");
export const asShare = (share: number | null) => (share === null ? "–" : `${Math.round(100 * share)}%`);

export function asDuration(milliseconds: number | null): string {
  return milliseconds === null ? "–" : formatDuration(milliseconds, 2);
}
