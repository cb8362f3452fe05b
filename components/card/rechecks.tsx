import { nameOf } from "@/lib/core/actor";
import { RECORD_UNCHANGED } from "@/lib/core/lifecycle/rechecks";
import { isAwaitingExecution } from "@/lib/core/lifecycle/status";
import { sentenceCase } from "@/lib/core/text";
import type { Card } from "@/lib/core/view/card";
import type { ProposalView } from "@/lib/core/view/detail";
import { useAction } from "../data/use-action";
import { Badge } from "../ui/badge";
import { TextButton } from "../ui/button";
import { ErrorNotice } from "../ui/notice";
import { Panel } from "../ui/panel";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import type { ProposalActions } from "./actions";

const ROW = "flex items-start justify-between gap-3 px-3 py-2";
const ALWAYS = ["not_expired", "not_run_before", "agent_not_revoked"];

interface Props {
  card: Card;
  recheck: ProposalActions["recheck"];
  onChecked(): void;
}

export function Rechecks({ card: { proposal, traits, cannotAct }, recheck, onChecked }: Props) {
  const { mutate, isPending, error } = useAction(recheck);
  const checks = proposal.rechecks.filter(({ condition }) => !ALWAYS.includes(condition));
  const canCheck =
    !cannotAct && isAwaitingExecution(proposal.status) && checks.some((check) => check.answered_by === "server");
  const checkNow = canCheck && (
    <TextButton
      aria-busy={isPending}
      onClick={() => isPending || mutate({ id: proposal.id }, { onSettled: onChecked })}
    >
      Check now
    </TextButton>
  );

  return (
    <Panel title="Re-checks before it runs" aside={checkNow}>
      <ErrorNotice error={error} />
      <ul className="divide-y divide-line">
        {checks.map((check) => (
          <Recheck
            key={`${check.source} ${check.condition}`}
            {...check}
            label={(check.condition === RECORD_UNCHANGED && traits.reads?.unchanged) || sentenceCase(check.condition)}
          />
        ))}
        <li className={ROW}>
          Not expired, not run before, and the agent's key is live
          {proposal.execution?.revision === proposal.revision ? (
            <Verdict passed at={proposal.execution.started_at} />
          ) : (
            <Badge>Server checks</Badge>
          )}
        </li>
      </ul>
    </Panel>
  );
}

function Recheck({
  label,
  source,
  answered_by: answerer,
  result,
}: ProposalView["rechecks"][number] & { label: string }) {
  const notes = [
    source && `${answerer === "server" && result && result.passed !== null ? "Answered by" : "From"} ${source}`,
    result && answerer === "executor" && `attested by ${nameOf(result.by)}`,
    result?.detail,
  ];
  return (
    <li className={ROW}>
      <div className="min-w-0">
        <Text>{label}</Text>
        <p className="text-muted text-xs">
          <Text>{notes.filter(Boolean).join(" · ")}</Text>
        </p>
      </div>
      {result ? <Verdict {...result} /> : <Badge>{answerer === "server" ? "Server checks" : "Executor attests"}</Badge>}
    </li>
  );
}

function Verdict({ passed, at }: { passed: boolean | null; at: string }) {
  return (
    <Badge tone={passed ? "good" : passed === null ? "warn" : "bad"}>
      {passed ? "✓ Held" : passed === null ? "No answer" : "✕ Failed"} <Time at={at} as="ago" />
    </Badge>
  );
}
