import { type ReactNode, useMemo, useState } from "react";
import type { RowChange } from "@/lib/core/envelope/changes";
import { thingOf } from "@/lib/core/envelope/touched";
import { sameJson } from "@/lib/core/json/stringify";
import { fieldOf } from "@/lib/core/json/value";
import { plural } from "@/lib/core/text";
import {
  changesNothing,
  choiceOf,
  columnsOf,
  describeKey,
  describeRows,
  kindOf,
  type RowKind,
} from "@/lib/core/view/rows";
import { Badge, type Tone } from "../ui/badge";
import { TextButton } from "../ui/button";
import { PageLink } from "../ui/page-link";
import { Panel } from "../ui/panel";
import { Text } from "../ui/text";
import { useMore } from "../ui/use-more";
import { ChangeSummary } from "./change-summary";
import { useRowSelection } from "./row-selection";
import { Becomes, Side, Value, ValueChange } from "./value";
import { ValueTable } from "./value-table";

const CELL_LIMIT = 400;
const KINDS: Record<RowKind | "none", [label: string, tone: Tone]> = {
  none: ["Same", "neutral"],
  insert: ["Insert", "good"],
  update: ["Update", "neutral"],
  delete: ["Delete", "bad"],
};

interface Props {
  table: string;
  rows: RowChange[];
  source: ReactNode;
  tenant: string | null;
  isRead: boolean;
}

export function RowDiff({ table, rows, source, tenant, isRead }: Props) {
  const { keys, all, changed } = useMemo(() => columnsOf(rows), [rows]);
  const description = useMemo(() => describeRows(rows), [rows]);
  const [showsAll, setShowsAll] = useState(isRead);
  const [columns, moreColumns] = useMore([...keys, ...(showsAll ? all : changed)], 40, "columns");
  const selection = useRowSelection();

  const isUnticked = (row: RowChange | undefined) => Boolean(row && selection?.unticked.has(choiceOf(row)));
  const leftOut = selection?.unticked.size ? rows.filter(isUnticked).length : 0;
  const unchanged = all.length - changed.length;

  const tick = (label: string, isTicked: boolean, some: RowChange[]) =>
    selection && (
      <input
        type="checkbox"
        aria-label={label}
        checked={isTicked}
        disabled={selection.isLocked}
        onChange={() => selection.set([...new Set(some.map(choiceOf))], !isTicked)}
        className="size-4 shrink-0 accent-accent"
      />
    );
  const lead = {
    header: (
      <span className="flex items-center">
        {tick("Include every row", leftOut === 0, rows)}
        <span className="sr-only">Change</span>
      </span>
    ),
    cellOf(position: number) {
      const row = rows[position];
      if (!row) return null;
      const [label, tone] = isUnticked(row)
        ? (["Left out", "neutral"] as const)
        : KINDS[changesNothing(row) ? "none" : kindOf(row)];
      return (
        <span className="flex w-max items-center gap-2">
          {tick(`Include ${describeKey(row.key)}`, !isUnticked(row), [row])}
          <Badge tone={tone}>{label}</Badge>
        </span>
      );
    },
  };
  function cellsOf(position: number) {
    const row = rows[position];
    return columns.map((name, index) =>
      !row ? null : index < keys.length ? (
        <PageLink
          key={name}
          to="record"
          query={{ ...thingOf(row), tenant }}
          title="Activity of this row"
          className="hover:underline"
        >
          <Value value={fieldOf(row.key, name)} limit={CELL_LIMIT} />
        </PageLink>
      ) : (
        <Cell key={name} row={row} column={name} />
      ),
    );
  }

  const toggle = unchanged > 0 && (
    <TextButton aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
      {showsAll ? "Hide" : "Show"} {plural(unchanged, "unchanged column")}
    </TextButton>
  );
  const detail =
    leftOut > 0
      ? `${(rows.length - leftOut).toLocaleString("en")} of ${plural(rows.length, "row")} selected`
      : `${description}${rows.every((row) => row.by_cascade) ? ", by a foreign key" : ""}`;
  return (
    <Panel
      title={<Text limit={200}>{table}</Text>}
      detail={detail}
      aside={
        <>
          {toggle}
          {source}
        </>
      }
    >
      <ChangeSummary rows={leftOut > 0 ? rows.filter((row) => !isUnticked(row)) : rows} />
      <ValueTable
        columns={columns}
        count={rows.length}
        cellsOf={cellsOf}
        lead={lead}
        isDimmed={(position) => isUnticked(rows[position])}
      />
      {moreColumns}
    </Panel>
  );
}

function Cell({ row, column }: { row: RowChange; column: string }) {
  const before = fieldOf(row.before, column);
  const after = fieldOf(row.after, column);
  const mark = row.set_by_database?.includes(column)
    ? "Set by the database"
    : row.set_later?.includes(column)
      ? "Given at execution"
      : null;
  if (mark) {
    return (
      <>
        {before !== undefined && (
          <>
            <Side side="before" value={before} limit={CELL_LIMIT} /> <Becomes />{" "}
          </>
        )}
        <Badge tone="info">{mark}</Badge>
      </>
    );
  }
  const amount = fieldOf(row.amounts ?? null, column);
  if (amount) {
    return (
      <>
        <Side side="after" value={amount}>
          {String(amount).replace("-", "−")}
        </Side>{" "}
        <span className="font-sans text-muted">
          on <Value value={before} />, as last read
        </span>
      </>
    );
  }
  if (sameJson(before, after)) {
    return <span className="text-muted">{before !== undefined && <Value value={before} limit={CELL_LIMIT} />}</span>;
  }
  if (row.before === null) return <Side side="after" value={after} limit={CELL_LIMIT} />;
  if (row.after === null) return <Side side="before" value={before} limit={CELL_LIMIT} />;
  return <ValueChange before={before} after={after} limit={CELL_LIMIT} />;
}
