import { useMemo } from "react";
import { sameJson } from "@/lib/core/json/stringify";
import { fieldOf } from "@/lib/core/json/value";
import type { Drift } from "@/lib/core/targets/staging";
import { plural } from "@/lib/core/text";
import { describeKey } from "@/lib/core/view/rows";
import { Panel } from "../ui/panel";
import { Text } from "../ui/text";
import { Value } from "./value";
import { ValueTable } from "./value-table";

/** A line for each revealed column that differs; or one line that says why there is nothing to compare. */
function linesOf(row: Drift): { row: Drift; column?: string; remark?: string }[] {
  const lines = Object.keys(row.base ?? {})
    .filter((column) =>
      [row.current, row.proposed].some((side) => !sameJson(fieldOf(side, column), fieldOf(row.base, column))),
    )
    .map((column) => ({ row, column }));
  if (row.current === null) return [{ row, remark: "The row is gone" }];
  if (row.base === null) return [{ row, remark: "This row is new, and a foreign key would reach it" }];
  const hidden = row.columns?.filter((column) => !Object.hasOwn(row.base ?? {}, column)) ?? [];
  if (hidden.length > 0) return [{ row, remark: `Changed, but not shown: ${hidden.join(", ")}` }, ...lines];
  return sameJson(row.base, row.current)
    ? [{ row, remark: "A column that is not shown has changed" }, ...lines]
    : lines;
}

/** What the rows were when they were staged, what they are now, and what the proposal would have made them. */
export function DriftView({ rows }: { rows: Drift[] }) {
  const lines = useMemo(() => rows.flatMap(linesOf), [rows]);

  const isOneTable = rows.every(({ table, base }) => table === rows[0]?.table && base !== null);

  function cellsOf(index: number) {
    const { row, column, remark } = lines[index] ?? {};
    if (!row) return [];
    const key = (
      <Text key="row" limit={200}>
        {`${isOneTable ? "" : `${row.table} `}${describeKey(row.key)}`}
      </Text>
    );
    if (!column) {
      return [
        key,
        null,
        null,
        <span key="remark" className="font-sans text-warn">
          {remark}
        </span>,
        null,
      ];
    }
    const [base, current, proposed] = [row.base, row.current, row.proposed].map((side) => fieldOf(side, column));
    return [
      key,
      <Text key="column">{column}</Text>,
      <Value key="base" value={base} limit={400} />,
      <span
        key="current"
        className={sameJson(base, current) ? "text-muted" : "rounded bg-warn-soft px-1 py-0.5 font-semibold text-warn"}
      >
        <Value value={current} limit={400} />
      </span>,
      proposed === undefined || sameJson(base, proposed) ? (
        <span key="none" className="font-sans text-muted">
          {proposed !== undefined ? "No change from base" : row.proposed ? "Set at execution" : "Deleted"}
        </span>
      ) : (
        <Value key="proposed" value={proposed} limit={400} />
      ),
    ];
  }

  return (
    <Panel title="Changed since it was staged" detail={plural(rows.length, "row")}>
      <ValueTable columns={["Row", "Column", "Base", "Current", "Proposed"]} count={lines.length} cellsOf={cellsOf} />
    </Panel>
  );
}
