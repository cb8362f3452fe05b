import { useMemo } from "react";
import { fieldOf } from "@/lib/core/json/value";
import type { BulkLine } from "@/lib/core/view/bulk";
import { summariseActions } from "@/lib/core/view/column-summary";
import { Value } from "../diff/value";
import { ValueTable } from "../diff/value-table";
import { Badge } from "../ui/badge";
import { Panel } from "../ui/panel";
import { Marked, Text } from "../ui/text";
import type { Group } from "./groups";

/** A group's actions, one column for each field. Those with a value that stands out come first. */
export function BulkTable({ name, items }: Group<BulkLine>) {
  const { columns, rows, unusual } = useMemo(() => {
    const summaries = summariseActions(items.map(({ shown }) => shown?.fields ?? {}));
    const standsOut = ({ shown }: BulkLine) =>
      summaries.some((one) => one.standsOut(fieldOf(shown?.fields ?? null, one.name)));
    const first = items.filter(standsOut);
    return { columns: summaries, rows: [...new Set([...first, ...items])], unusual: first.length };
  }, [items]);
  const hasDiffs = items.some(({ shown }) => shown?.change);
  const totals = columns.filter(({ total }) => total !== null);

  function cellsOf(index: number) {
    const line = rows[index];
    if (!line?.shown) return [];
    const { fields, change } = line.shown;
    return [
      <span key="proposal" className="line-clamp-2 max-w-56 font-sans">
        <span className="text-muted tabular-nums">#{line.id}</span> <Marked>{line.title}</Marked>
      </span>,
      ...columns.map(({ name: field, standsOut }) => {
        const value = fieldOf(fields, field);
        if (!standsOut(value)) return <Value key={field} value={value} />;
        return (
          <mark key={field} className="rounded bg-warn-soft px-1 py-0.5 font-semibold text-warn">
            <span role="img" aria-label="Stands out:">
              ▲
            </span>{" "}
            <Value value={value} />
          </mark>
        );
      }),
      ...(hasDiffs
        ? [
            <Text key="change" limit={600}>
              {change ?? "None stated"}
            </Text>,
          ]
        : []),
    ];
  }

  return (
    <Panel
      title={<Text limit={200}>{name}</Text>}
      detail={items.length.toLocaleString("en")}
      aside={
        unusual > 0 && (
          <Badge tone="warn">{`▲ ${unusual.toLocaleString("en")} ${unusual === 1 ? "stands" : "stand"} out`}</Badge>
        )
      }
    >
      {totals.length > 0 && (
        <p className="flex flex-wrap gap-x-5 border-line border-b px-3 py-1.5">
          {totals.map(({ name: field, total }) => (
            <span key={field}>
              <span className="text-muted">
                Total <Text limit={200}>{field}</Text>:
              </span>{" "}
              <b className="font-mono text-xs">
                <Text limit={400}>{total ?? ""}</Text>
              </b>
            </span>
          ))}
        </p>
      )}
      <ValueTable
        columns={["Proposal", ...columns.map((column) => column.name), ...(hasDiffs ? ["Change"] : [])]}
        count={rows.length}
        cellsOf={cellsOf}
      />
    </Panel>
  );
}
