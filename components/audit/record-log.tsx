"use client";

import { useSearchParams } from "next/navigation";
import type { RecordActivity } from "@/lib/reports/record-activity";
import { StatusBadge } from "../card/badges";
import { Empty, Section } from "../ui/page";
import { PageLink, ProposalLink } from "../ui/page-link";
import { Panel } from "../ui/panel";
import { Marked } from "../ui/text";
import { EventList } from "./event-list";

export function RecordLog({ activity: { label, tenant, items, next_cursor: cursor } }: { activity: RecordActivity }) {
  const query = Object.fromEntries(useSearchParams());
  return (
    <Section
      title={<Marked>{label}</Marked>}
      about={`Every proposal for it${tenant ? ` in tenant ${tenant}` : ""}, newest first.`}
    >
      {items.length === 0 && <Empty title="No proposal has touched this record" />}
      {items.map(({ proposal: { id, title, status }, timeline }) => (
        <Panel
          key={id}
          title={
            <ProposalLink id={id}>
              #{id} <Marked>{title}</Marked>
            </ProposalLink>
          }
          aside={<StatusBadge status={status} />}
        >
          <EventList events={timeline} />
        </Panel>
      ))}
      {cursor && (
        <PageLink to="record" query={{ ...query, cursor }}>
          Show older
        </PageLink>
      )}
    </Section>
  );
}
