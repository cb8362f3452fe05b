"use client";

import type { FormAction } from "@/lib/core/action-result";
import { sentenceCase } from "@/lib/core/text";
import type { Dimension, Figures } from "@/lib/core/view/insights";
import { DIMENSIONS } from "@/lib/core/view/insights";
import type { Insights } from "@/lib/reports/insights";
import { StatusBadge } from "../card/badges";
import { LastUsed } from "../settings/secret";
import { Section } from "../ui/page";
import { PageLink, ProposalLink } from "../ui/page-link";
import { Table } from "../ui/table";
import { Tabs } from "../ui/tabs";
import { Marked } from "../ui/text";
import { Time } from "../ui/time";
import { DailyChart, OutcomeBar } from "./charts";
import type { Series } from "./labels";
import { asCount, asDuration, asShare, MEASURE_LABELS, OUTCOME_SERIES } from "./labels";
import { Suggestions } from "./suggestions";

const PERIODS = [7, 30, 90, 365];
const UNNAMED: Record<Dimension, string> = { goal: "No goal stated", agent: "", rule: "No rule matched" };

const VOLUME: Series[] = [{ label: "Proposed", fill: "fill-chart-2", of: (one) => one.proposed }];
const TIMES: Series[] = [
  { label: "Median", fill: "fill-chart-2", of: (one) => one.median_ms ?? 0 },
  { label: "90th percentile", fill: "fill-chart-1", of: (one) => (one.p90_ms ?? 0) - (one.median_ms ?? 0) },
];

const HEADLINES: [label: string, short: string, value: (figures: Figures) => string][] = [
  ["Proposed", "Proposed", (one) => asCount(one.proposed)],
  ["Auto-approved, of those decided", "Auto", (one) => asShare(one.auto_share)],
  ["Median time to a decision", "Median", (one) => asDuration(one.median_ms)],
  ["90th percentile", "90th", (one) => asDuration(one.p90_ms)],
  ["Executed", "Executed", (one) => asCount(one.executed)],
  [MEASURE_LABELS.stale, "Stale", (one) => asCount(one.stale)],
  [MEASURE_LABELS.duplicates, "Duplicates", (one) => asCount(one.duplicates)],
  [MEASURE_LABELS.expired_unreviewed, "Expired", (one) => asCount(one.expired_unreviewed)],
];

export function InsightsReport({ insights, dismiss }: { insights: Insights; dismiss: FormAction<unknown> }) {
  const { days, by, total, daily, agent } = insights;
  const query = { days, by: agent ? null : by, agent: agent?.name };
  return (
    <>
      <Tabs
        label="Period"
        className="-mt-3"
        tabs={PERIODS.map((one) => ({
          label: `${one} days`,
          to: "insights",
          query: { ...query, days: one },
          isCurrent: one === days,
        }))}
      />
      <dl className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border border-line bg-line md:grid-cols-4">
        {HEADLINES.map(([label, , value]) => (
          <div key={label} className="grid content-between gap-1 bg-surface px-4 py-3">
            <dt className="text-muted text-xs">{label}</dt>
            <dd className="font-semibold text-xl tabular-nums">{value(total)}</dd>
          </div>
        ))}
      </dl>
      <Suggestions suggestions={insights.suggestions} dismiss={dismiss} />
      <div className="grid grid-cols-1 gap-3.5 xl:grid-cols-3">
        <DailyChart title="Volume" days={daily} series={VOLUME} />
        <DailyChart title="Outcomes" days={daily} series={OUTCOME_SERIES} />
        <DailyChart
          title="Time to a decision"
          days={daily}
          series={TIMES}
          format={asDuration}
          describe={(day) => `median ${asDuration(day.median_ms)}, 90th percentile ${asDuration(day.p90_ms)}`}
        />
      </div>
      {agent ? <AgentActivity agent={agent} /> : <Breakdown insights={insights} />}
    </>
  );
}

function Breakdown({ insights: { days, by, groups, moreGroups } }: { insights: Insights }) {
  const nameOf = ({ name }: Insights["groups"][number]) =>
    by === "agent" ? (
      <PageLink to="insights" query={{ agent: name, days }}>
        {name}
      </PageLink>
    ) : name ? (
      <Marked>{name}</Marked>
    ) : (
      <span className="text-muted">{UNNAMED[by]}</span>
    );
  return (
    <section aria-label="Breakdown" className="grid grid-cols-1 gap-3">
      <Tabs
        label="Break down by"
        tabs={DIMENSIONS.map((one) => ({
          label: `By ${one}`,
          to: "insights",
          query: { days, by: one },
          isCurrent: one === by,
        }))}
      />
      <Table
        items={groups}
        keyOf={({ name }) => name}
        empty="No proposals in this period."
        columns={[
          { header: sentenceCase(by), cell: nameOf },
          { header: "Outcomes", cell: (figures) => <OutcomeBar figures={figures} /> },
          ...HEADLINES.map(([, header, value]) => ({
            header,
            cell: (figures: Figures) => <span className="whitespace-nowrap tabular-nums">{value(figures)}</span>,
          })),
        ]}
      />
      {moreGroups > 0 && (
        <p className="text-muted text-xs">And {asCount(moreGroups)} more, each with fewer proposals.</p>
      )}
    </section>
  );
}

function AgentActivity({ agent: { name, isRevoked, seenAt, recent } }: { agent: NonNullable<Insights["agent"]> }) {
  return (
    <Section
      title="Latest proposals"
      about={
        <>
          {isRevoked && "Its key is revoked. "}Last seen: <LastUsed at={seenAt} />.
        </>
      }
      action={
        <PageLink to="proposals" query={{ view: "history", agent: name }}>
          All in the inbox
        </PageLink>
      }
    >
      <Table
        items={recent}
        keyOf={({ id }) => id}
        empty="It has proposed nothing yet."
        columns={[
          {
            header: "Proposal",
            cell: ({ id, title }) => (
              <ProposalLink id={id}>
                #{id} <Marked>{title}</Marked>
              </ProposalLink>
            ),
          },
          { header: "Target", cell: ({ target, operation }) => <Marked>{`${target} › ${operation}`}</Marked> },
          { header: "Status", cell: ({ status }) => <StatusBadge status={status} /> },
          { header: "Proposed", cell: ({ created_at: at }) => <Time at={at} as="ago" /> },
        ]}
      />
    </Section>
  );
}
