import { nameOf } from "@/lib/core/actor";
import { sentenceCase } from "@/lib/core/text";
import type { ProposalView } from "@/lib/core/view/detail";
import { Badge } from "../ui/badge";
import { Panel } from "../ui/panel";
import { Text } from "../ui/text";
import { Time } from "../ui/time";

const ROW = "flex items-start justify-between gap-3 px-3 py-2";

export function Rechecks({ proposal }: { proposal: ProposalView }) {
  return (
    <Panel title="Re-checks before it runs">
      <ul className="divide-y divide-line">
        {proposal.rechecks
          .filter((check) => check.answered_by !== "server")
          .map(({ condition, source, result }) => (
            <li key={`${source} ${condition}`} className={ROW}>
              <div className="min-w-0">
                <Text>{sentenceCase(condition)}</Text>
                <p className="text-muted text-xs">
                  <Text>
                    {[source && `From ${source}`, result && `attested by ${nameOf(result.by)}`, result?.detail]
                      .filter(Boolean)
                      .join(" · ")}
                  </Text>
                </p>
              </div>
              {result ? (
                <Badge tone={result.passed ? "good" : "bad"}>
                  {result.passed ? "✓ Held" : "✕ Failed"} <Time at={result.at} as="ago" />
                </Badge>
              ) : (
                <Badge>Executor attests</Badge>
              )}
            </li>
          ))}
        <li className={ROW}>
          Not expired, not run before, and the agent's key is live
          {proposal.execution?.revision === proposal.revision ? (
            <Badge tone="good">
              ✓ Held <Time at={proposal.execution.started_at} as="ago" />
            </Badge>
          ) : (
            <Badge>Server checks</Badge>
          )}
        </li>
      </ul>
    </Panel>
  );
}
