import { fieldOf } from "@/lib/core/json/value";
import type { BulkLine } from "@/lib/core/view/bulk";
import type { ColumnSummary } from "@/lib/core/view/column-summary";
import { summariseActions } from "@/lib/core/view/column-summary";
import { Value } from "../diff/value";
import { ValueTable } from "../diff/value-table";
import { Badge } from "../ui/badge";
import { Panel } from "../ui/panel";
import { Marked, Text } from "../ui/text";
import type { Group } from "./groups";

export interface ActionTable extends Group<BulkLine> {
  columns: ColumnSummary[];
  /** How many of the items have a value that stands out. */
  unusual: number;
}

/** Whatever stands out comes first, among the groups and in each. */
export function tablesOf(groups: Group<BulkLine>[]): ActionTable[] {
  const tables = groups.map(({ name, items }) => {
    const columns = summariseActions(items.map(({ shown }) => shown?.fields ?? {}));
    const first = items.filter(
      ({ shown }) =>
        shown?.sameRecord?.length || columns.some((one) => one.standsOut(fieldOf(shown?.fields ?? null, one.name))),
    );
    return { name, columns, items: [...new Set([...first, ...items])], unusual: first.length };
  });
  return tables.sort((a, b) => b.unusual - a.unusual);
}

/** A group's actions, one column for each field. */
export function BulkTable({ name, items, columns, unusual }: ActionTable) {
  const hasDiffs = items.some(({ shown }) => shown?.change);
  const totals = columns.filter(({ total }) => total !== null);

  function cellsOf(index: number) {
    const line = items[index];
    if (!line?.shown) return [];
    const { fields, change, sameRecord = [] } = line.shown;
    return [
      <span key="proposal" className="block max-w-72 font-sans leading-5">
        <span className="line-clamp-2">
          <span className="text-muted tabular-nums">#{line.id}</span> <Marked>{line.title}</Marked>
        </span>
        {sameRecord.length > 0 && <b className="text-warn">▲ Same record as #{sameRecord.join(", #")}</b>}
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
            <span key="change" className="block font-sans leading-5">
              <Text limit={600}>{change ?? "None stated"}</Text>
            </span>,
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
        count={items.length}
        cellsOf={cellsOf}
      />
    </Panel>
  );
}
