import { useQuery } from "@tanstack/react-query";
import type { Card } from "@/lib/core/view/card";
import { OUTCOME_LABELS } from "@/lib/core/view/rule-form";
import type { Explanation } from "@/lib/reports/why";
import { whyQuery } from "../data/queries";
import { MEASURE_LABELS } from "../insights/labels";
import { useWorkspace } from "../shell/workspace-context";
import { Badge } from "../ui/badge";
import { ErrorNotice } from "../ui/notice";
import { Loading } from "../ui/page";
import { ProposalLink } from "../ui/page-link";
import { Panel, PanelNote } from "../ui/panel";
import { Marked, Text } from "../ui/text";
import { Time } from "../ui/time";
import { AskModel } from "./ask-model";
import { StatusBadge } from "./badges";
import { Evidence, ReadEvidencePanel } from "./evidence";

function Mentions({ items, none }: { items: Explanation["same_record"]; none: string }) {
  if (items.length === 0) return <PanelNote>{none}</PanelNote>;
  return (
    <ul className="divide-y divide-line">
      {items.map(({ id, status, title, at, by, reason }) => (
        <li key={id} className="flex items-start justify-between gap-3 px-3 py-2">
          <div className="wrap-anywhere min-w-0">
            <ProposalLink id={id}>
              #{id} <Marked>{title}</Marked>
            </ProposalLink>
            <p className="text-muted text-xs">
              <Time at={at} as="ago" />
              {by && `, ${by}`}
              {reason && <Text limit={300}>{`: “${reason}”`}</Text>}
            </p>
          </div>
          <StatusBadge status={status} />
        </li>
      ))}
    </ul>
  );
}

function MatchedRule({ name, outcome, reason, when, inputs }: Explanation["rules"][number]) {
  return (
    <li className="grid grid-cols-1 gap-1.5 px-3 py-2">
      <p>
        <span className="font-semibold">{name}</span> <Badge>{OUTCOME_LABELS[outcome]}</Badge> <Text>{reason}</Text>
      </p>
      {when && <code className="wrap-anywhere rounded-md bg-sunken px-2 py-1 font-mono text-xs">{when}</code>}
      {inputs.map(({ path, value }) => (
        <p key={path} className="font-mono text-xs">
          <span className="text-muted">{path} is</span> {value === null ? <em>absent</em> : <Text>{value}</Text>}
        </p>
      ))}
    </li>
  );
}

export default function Why({ card: { proposal, stated } }: { card: Card }) {
  const { data: why, error } = useQuery(whyQuery(useWorkspace().slug, proposal.id, proposal.hash));
  if (!why) return error ? <ErrorNotice error={error} /> : <Loading label="Loading the explanation" />;

  const totals = why.operation_totals;
  const history = (["approved", "auto_approved", "rejected", "edited", "failed"] as const).flatMap((measure) =>
    totals[measure] > 0 ? `${totals[measure].toLocaleString("en")} ${MEASURE_LABELS[measure].toLowerCase()}` : [],
  );
  return (
    <>
      <Panel title="Why the agent asks" aside={<Badge>Stated by the agent</Badge>}>
        <div className="grid grid-cols-1 gap-1 px-3 py-2.5">
          <Text limit={2_000}>{why.reason ?? "It gave no reason."}</Text>
          <p className="text-muted">
            Goal: <Text>{why.goal ?? "none stated"}</Text>
          </p>
        </div>
      </Panel>
      <Panel title="Why policy says so" detail={OUTCOME_LABELS[why.policy.outcome]}>
        {!why.rules.some(({ reason }) => reason === why.policy.reason) && (
          <PanelNote>
            <Text>{why.policy.reason}</Text>
          </PanelNote>
        )}
        <ul className="divide-y divide-line">
          {why.rules.map((rule) => (
            <MatchedRule key={rule.name} {...rule} />
          ))}
        </ul>
      </Panel>
      <Evidence items={stated.source_evidence ?? []} />
      {proposal.evidence.map((one) => (
        <ReadEvidencePanel key={one.name} {...one} />
      ))}
      <div className="grid grid-cols-1 items-start gap-3.5 xl:grid-cols-2">
        <Panel title="Earlier, for this record">
          <Mentions items={why.same_record} none={`${why.agent} has proposed nothing else for it.`} />
        </Panel>
        <Panel title="Earlier, for this operation" detail={history.join(", ")}>
          <Mentions items={why.same_operation} none={`None by ${why.agent} lately.`} />
        </Panel>
      </div>
      {why.model && <AskModel id={proposal.id} model={why.model} />}
    </>
  );
}
