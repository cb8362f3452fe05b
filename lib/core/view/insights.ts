const MEASURES = [
  "proposed",
  "auto_approved",
  "approved",
  "rejected",
  "denied",
  "sent_back",
  "edited",
  "executed",
  "failed",
  "stale",
  "duplicates",
  "expired_unreviewed",
] as const;
export type Measure = (typeof MEASURES)[number];

export const DIMENSIONS = ["goal", "agent", "rule"] as const;
export type Dimension = (typeof DIMENSIONS)[number];

/** Counts by measure, and under keys such as `t42` a histogram of times to a decision. */
export type Counts = Partial<Record<Measure | "routine" | "revoked" | `t${number}`, number>>;

/** Each bucket is 4% wider than the last, so a percentile is within 2%. */
const GROWTH = 1.04;

export function durationKeyOf(milliseconds: number): `t${number}` {
  return `t${Math.round(Math.log(Math.max(1, milliseconds)) / Math.log(GROWTH))}`;
}

export function addCounts(total: Counts, more: Counts): Counts {
  for (const [key, count = 0] of Object.entries(more) as [keyof Counts, number | undefined][])
    total[key] = (total[key] ?? 0) + count;
  return total;
}

function percentile(counts: Counts, share: number): number | null {
  const buckets = Object.entries(counts)
    .flatMap(([key, count = 0]) => (/^t\d+$/.test(key) ? { index: Number(key.slice(1)), count } : []))
    .sort((a, b) => a.index - b.index);
  let remaining = share * buckets.reduce((sum, { count }) => sum + count, 0);
  for (const { index, count } of buckets) {
    remaining -= count;
    if (remaining <= 0) return Math.round(GROWTH ** index);
  }
  return null;
}

export function figuresOf(counts: Counts) {
  const measures = Object.fromEntries(MEASURES.map((measure) => [measure, counts[measure] ?? 0])) as Record<
    Measure,
    number
  >;
  const decided = measures.auto_approved + measures.approved + measures.rejected + measures.denied;
  return {
    ...measures,
    auto_share: decided > 0 ? measures.auto_approved / decided : null,
    median_ms: percentile(counts, 0.5),
    p90_ms: percentile(counts, 0.9),
  };
}

export type Figures = ReturnType<typeof figuresOf>;
