import { fieldOf } from "@/lib/core/json/value";
import type { ReadEvidence } from "@/lib/core/targets/staging";
import { sentenceCase } from "@/lib/core/text";
import type { Stated } from "@/lib/core/view/card";
import { Value } from "../diff/value";
import { ValueTable } from "../diff/value-table";
import { Badge } from "../ui/badge";
import { ExternalLink } from "../ui/external-link";
import { Notice } from "../ui/notice";
import { Panel, PanelNote } from "../ui/panel";
import { Text } from "../ui/text";
import { useMore } from "../ui/use-more";

export function Evidence({ items }: { items: NonNullable<Stated["source_evidence"]> }) {
  const [shown, more] = useMore(items, 10, "items");
  return (
    <Panel title="Evidence" detail={items.length > 0 && "cited by the agent"}>
      {items.length === 0 && <PanelNote>The agent cited none.</PanelNote>}
      <ul className="divide-y divide-line">
        {shown.map(({ type, id, summary, url }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a revision's evidence never moves, and ids may repeat
          <li key={index} className="px-3 py-2">
            <p className="flex flex-wrap items-baseline justify-between gap-x-3">
              <span className="min-w-0 font-semibold">
                <Text limit={300}>{[type && sentenceCase(type), id].filter(Boolean).join(" ")}</Text>
              </span>
              {url && (
                <span className="min-w-0 text-xs">
                  <ExternalLink url={url} />
                </span>
              )}
            </p>
            {summary && (
              <p className="text-muted">
                <Text limit={1_000}>{summary}</Text>
              </p>
            )}
          </li>
        ))}
      </ul>
      {more}
    </Panel>
  );
}

/** What the server knows will happen beside the diff. */
export function isWarning({ name, rows }: Pick<ReadEvidence, "name" | "rows">): boolean {
  return name === "side_effects" && rows.length === 0;
}

export function ReadEvidencePanel({ name, summary, rows }: ReadEvidence) {
  if (isWarning({ name, rows })) return <Notice tone="warn">{summary}</Notice>;
  const [first = {}] = rows;
  return (
    <Panel title={sentenceCase(name)} detail={summary} aside={<Badge tone="good">Read from the database</Badge>}>
      {rows.length > 0 && (
        <ValueTable
          columns={Object.keys(first)}
          count={rows.length}
          cellsOf={(row) =>
            Object.keys(first).map((column) => (
              <Value key={column} value={fieldOf(rows[row] ?? null, column)} limit={400} />
            ))
          }
        />
      )}
    </Panel>
  );
}
