import { plural } from "@/lib/core/text";
import { OUTCOME_LABELS } from "@/lib/core/view/rule-form";
import type { ReplayChange, ReplayReport as Report } from "@/lib/reports/replay";
import { StatusBadge } from "../card/badges";
import { useWorkspace } from "../shell/workspace-context";
import { Badge } from "../ui/badge";
import { Notice } from "../ui/notice";
import { Section } from "../ui/page";
import { Table } from "../ui/table";
import { Text } from "../ui/text";

function move({ from, to }: Pick<ReplayChange, "from" | "to">): string {
  return `${OUTCOME_LABELS[from]} → ${OUTCOME_LABELS[to]}`;
}

export function ReplayReport({ report: { total, changed, rejectedButAllowed, moves, changes } }: { report: Report }) {
  const { slug } = useWorkspace();
  const count = (number: number) => number.toLocaleString("en");
  const breakdown = moves.map((one) => ` ${`${move(one)}: ${count(one.count)}.`.replaceAll(" ", "\u00a0")}`).join("");
  return (
    <Section
      title="Replay"
      about={`${count(changed)} of ${plural(total, "past proposal")} would get another outcome than under the settings in force.${breakdown}`}
    >
      {rejectedButAllowed > 0 && (
        <Notice tone="bad" role="alert">
          This draft would allow {plural(rejectedButAllowed, "proposal")} that a person rejected.
        </Notice>
      )}
      <Table
        items={changes}
        keyOf={(change) => change.id}
        empty="No outcome would change."
        columns={[
          {
            header: "Proposal",
            // A new tab, so that the draft is not lost.
            cell: ({ id, title }) => (
              <a
                href={`/w/${slug}/proposals/${id}?view=history`}
                target="_blank"
                rel="noreferrer"
                className="text-link hover:underline"
              >
                #{id} <Text>{title}</Text>
              </a>
            ),
          },
          {
            header: "What happened",
            cell: ({ objection, status }) =>
              objection ? <Badge tone="bad">A person {objection} it</Badge> : <StatusBadge status={status} />,
          },
          { header: "Outcome", cell: (change) => move(change) },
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
