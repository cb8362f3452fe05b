import { plural } from "../text";
import type { Mention } from "./card";

/** What saving settings can do to an open proposal. Each completes "3 open proposals will …". */
const EFFECTS = {
  denied: "be denied, for good",
  stale: "go stale",
  expired: "expire at once",
  needs_revision: "be sent back for more context",
  reopened: "lose their approval, and wait again",
  approval_dropped: "lose an approval that was given",
  not_run: "no longer run by themselves",
} as const;

export type Effect = keyof typeof EFFECTS;

export interface Impact {
  effect: Effect;
  count: number;
  /** The first few. */
  examples: Mention[];
}

export function describeImpact({ effect, count }: Impact): string {
  return `${plural(count, "open proposal")} will ${EFFECTS[effect]}.`;
}
