import { formatDuration } from "../time";
import type { Classification } from "./classify";
import { describeApprovers } from "./quorum";
import type { Policy } from "./rule";

/** What a classification asks of a proposal beside its outcome, in words. Equal words mean equal treatment. */
export function termsOf(
  { outcome, quorums, risk, expiresIn, rechecks, settledBy }: Classification,
  { groups }: Policy,
  commit: string | undefined,
) {
  if (outcome === "deny" || outcome === "needs_context") return {};
  const who = (approvers: string[]) =>
    describeApprovers(
      approvers.toSorted().map((one) => (groups.has(one) ? `${one} (${groups.get(one)?.toSorted().join(", ")})` : one)),
    );
  const list = (items: string[], none: string) => [...new Set(items)].sort().join(", and ") || none;
  return {
    Approvals: list(
      quorums.map(
        ({ required, approvers, independent, escalation }) =>
          `${required}${independent ? " independent" : ""} from ${who(approvers)}${escalation ? `, or ${who(escalation.to)} after ${formatDuration(escalation.after)}` : ""}`,
      ),
      "none",
    ),
    Risk: risk,
    "Expires after": formatDuration(expiresIn),
    "Re-checks": list(
      rechecks.map(({ condition, source }) => (source ? `${condition} from ${source}` : condition)),
      "none",
    ),
    Commit: commit ?? "by the agent",
    "A rule runs it": settledBy.length > 0 ? "yes" : "no",
  };
}
