import { keepPreviousData, useQuery } from "@tanstack/react-query";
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
      {items.map(({ id, status, agent, title, at, by, reason }) => (
        <li key={id} className="flex items-start justify-between gap-3 px-3 py-2">
          <div className="wrap-anywhere min-w-0">
            <ProposalLink id={id}>
              #{id} <Marked>{title}</Marked>
            </ProposalLink>
            <p className="text-muted text-xs">
              {agent}, <Time at={at} as="ago" />
              {by && `, decided by ${by}`}
              {reason && <Text limit={300}>{`: “${reason}”`}</Text>}
            </p>
          </div>
          <StatusBadge status={status} />
        </li>
      ))}
    </ul>
  );
}

type RuleProps = Pick<Explanation["rules"][number], "name" | "outcome" | "reason" | "when" | "inputs">;

function RuleLine({ name, outcome, reason, when, inputs }: RuleProps) {
  return (
    <li className="grid grid-cols-1 gap-1.5 px-3 py-2">
      <p>
        <span className="font-semibold">{name}</span> <Badge>{OUTCOME_LABELS[outcome]}</Badge> <Text>{reason}</Text>
      </p>
      {when && <code className="wrap-anywhere rounded-md bg-sunken px-2 py-1 font-mono text-xs">{when}</code>}
      {inputs.map(({ path, value }) => (
        <p key={path} className="font-mono text-xs">
          <span className="text-muted">{path} is</span>{" "}
          {value === null ? <em>absent</em> : <Text limit={1_000}>{value}</Text>}
        </p>
      ))}
    </li>
  );
}

export default function Why({ card: { proposal, stated, version } }: { card: Card }) {
  const { data: why, error } = useQuery({
    ...whyQuery(useWorkspace().slug, proposal.id, version),
    placeholderData: keepPreviousData,
  });
  if (!why) return error ? <ErrorNotice error={error} /> : <Loading label="Loading the explanation" />;

  const namesRecord = Boolean(stated.affected_record?.id) || proposal.changes.some(({ kind }) => kind !== "json");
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
            <RuleLine key={rule.name} {...rule} />
          ))}
        </ul>
        {!why.policy.is_current && (
          <PanelNote>
            That was under version {why.policy.settings_version} of the settings, which have changed since.
          </PanelNote>
        )}
      </Panel>
      {why.near_misses.length > 0 && (
        <Panel title="Rules that nearly matched">
          <ul className="divide-y divide-line">
            {why.near_misses.map(({ failed, ...rule }) => (
              <RuleLine key={rule.name} {...rule} reason="This does not hold:" when={failed.join(" && ")} />
            ))}
          </ul>
        </Panel>
      )}
      <Evidence items={stated.source_evidence ?? []} />
      {proposal.evidence.map((one) => (
        <ReadEvidencePanel key={one.name} {...one} />
      ))}
      <div className="grid grid-cols-1 items-start gap-3.5 xl:grid-cols-2">
        <Panel title="Other proposals for this record">
          <Mentions items={why.same_record} none={namesRecord ? "There are none." : "This proposal names no record."} />
        </Panel>
        <Panel title="Earlier, for this operation" detail={`by ${why.agent}`}>
          <Mentions items={why.same_operation} none={why.searched_all ? "There are none." : "None lately."} />
          {history.length > 0 && <PanelNote>In all, up to now: {history.join(", ")}.</PanelNote>}
        </Panel>
      </div>
      {why.model && <AskModel id={proposal.id} model={why.model} />}
    </>
  );
}
