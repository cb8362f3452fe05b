import { plural } from "@/lib/core/text";
import { OUTCOME_LABELS } from "@/lib/core/view/rule-form";
import type { ReplayChange, ReplayReport as Report } from "@/lib/reports/replay";
import { StatusBadge } from "../card/badges";
import { Badge } from "../ui/badge";
import { Notice } from "../ui/notice";
import { Section } from "../ui/page";
import { ProposalLink } from "../ui/page-link";
import { Table } from "../ui/table";
import { Text } from "../ui/text";
import { ImpactList } from "./impact-list";

const OBJECTIONS: Record<NonNullable<ReplayChange["objection"]>, string> = {
  rejected: "A person rejected it",
  edited: "A person edited it",
  "sent back": "A person sent it back",
  revoked: "A person revoked its approval",
};

function move({ from, to }: Pick<ReplayChange, "from" | "to">): string {
  return from === to ? `${OUTCOME_LABELS[to]}, on other terms` : `${OUTCOME_LABELS[from]} → ${OUTCOME_LABELS[to]}`;
}

export function ReplayReport({
  report: { total, changed, rejectedButAllowed, moves, changes, impact },
}: {
  report: Report;
}) {
  const count = (number: number) => number.toLocaleString("en");
  const breakdown = moves.map((one) => ` ${`${move(one)}: ${count(one.count)}.`.replaceAll(" ", "\u00a0")}`).join("");
  return (
    <Section
      title="Replay"
      about={`${count(changed)} of ${plural(total, "past proposal")} would be treated differently than under the settings in force.${breakdown}`}
    >
      {rejectedButAllowed > 0 && (
        <Notice tone="bad" role="alert">
          This draft would allow {plural(rejectedButAllowed, "proposal")} that a person rejected.
        </Notice>
      )}
      <ImpactList impact={impact} />
      <Table
        items={changes}
        keyOf={(change) => change.id}
        empty="No outcome would change."
        columns={[
          {
            header: "Proposal",
            cell: ({ id, title }) => (
              <ProposalLink id={id} target="_blank">
                #{id} <Text>{title}</Text>
              </ProposalLink>
            ),
          },
          {
            header: "What happened",
            cell: ({ objection, status }) =>
              objection ? <Badge tone="bad">{OBJECTIONS[objection]}</Badge> : <StatusBadge status={status} />,
          },
          {
            header: "Outcome",
            cell: (change) =>
              change.differences.length > 0 ? <Text>{change.differences.join("\n")}</Text> : move(change),
          },
          {
            header: "Why",
            cell: ({ reason }) => (
              <span className="text-muted">
                <Text>{reason}</Text>
              </span>
            ),
          },
        ]}
      />
      {changed > changes.length && (
        <p className="text-muted text-xs">
          Showing {changes.length} of {count(changed)}.
        </p>
      )}
    </Section>
  );
}
