import { sentenceCase } from "@/lib/core/text";
import type { Stated } from "@/lib/core/view/card";
import { ExternalLink } from "../ui/external-link";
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
