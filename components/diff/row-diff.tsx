import { type ReactNode, useMemo, useState } from "react";
import type { RowChange } from "@/lib/core/envelope/changes";
import { sameJson } from "@/lib/core/json/stringify";
import { fieldOf } from "@/lib/core/json/value";
import { plural, shorten } from "@/lib/core/text";
import { spellOutHidden } from "@/lib/core/view/hidden-characters";
import { Badge, type Tone } from "../ui/badge";
import { TextButton } from "../ui/button";
import { Panel } from "../ui/panel";
import { Text } from "../ui/text";
import { useMore } from "../ui/use-more";
import { columnsOf, describeRows, kindOf, type RowKind } from "./row-table";
import { Side, Value, ValueChange } from "./value";

const CELL_LIMIT = 400;
const CELL = "px-3 py-1.5 align-baseline";
const KINDS: Record<RowKind, [label: string, tone: Tone]> = {
  insert: ["Insert", "good"],
  update: ["Update", "neutral"],
  delete: ["Delete", "bad"],
};

export function RowDiff({ table, rows, source }: { table: string; rows: RowChange[]; source: ReactNode }) {
  const { keys, all, changed } = useMemo(() => columnsOf(rows), [rows]);
  const [showsAll, setShowsAll] = useState(false);
  const [shownRows, moreRows] = useMore(rows, 100, "rows");
  const [columns, moreColumns] = useMore(
    [
      ...keys.map((name) => ({ name, isKey: true })),
      ...(showsAll ? all : changed).map((name) => ({ name, isKey: false })),
    ],
    40,
    "columns",
  );
  const unchanged = all.length - changed.length;
  const toggle = unchanged > 0 && (
    <TextButton aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
      {showsAll ? "Hide" : "Show"} {plural(unchanged, "unchanged column")}
    </TextButton>
  );

  return (
    <Panel
      title={<Text limit={200}>{table}</Text>}
      detail={describeRows(rows)}
      aside={
        <>
          {toggle}
          {source}
        </>
      }
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table must scroll by keyboard */}
      <div tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
        <table className="stacking w-full text-left font-mono text-xs/6">
          <thead className="border-line border-b text-muted">
            <tr>
              <th scope="col" className="w-px">
                <span className="sr-only">Change</span>
              </th>
              {columns.map(({ name, isKey }) => (
                <th key={`${isKey} ${name}`} scope="col" className={`${CELL} font-normal`}>
                  <div className="w-max max-w-80">
                    <Text limit={200}>{name}</Text>
                  </div>
                </th>
              ))}
            </tr>
          </thead>
          <tbody className="divide-y divide-line">
            {shownRows.map((row, index) => {
              const [label, tone] = KINDS[kindOf(row)];
              return (
                // biome-ignore lint/suspicious/noArrayIndexKey: a revision's rows never move, and keys may repeat
                <tr key={index}>
                  <td className="py-1.5 pl-3 align-baseline">
                    <Badge tone={tone}>{label}</Badge>
                  </td>
                  {columns.map(({ name, isKey }) => (
                    <td key={`${isKey} ${name}`} data-label={spellOutHidden(shorten(name, 200))} className={CELL}>
                      <div className="md:w-max md:max-w-80">
                        {isKey ? (
                          <Value value={fieldOf(row.key, name)} limit={CELL_LIMIT} />
                        ) : (
                          <Cell row={row} column={name} />
                        )}
                      </div>
                    </td>
                  ))}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      {moreColumns}
      {moreRows}
    </Panel>
  );
}

function Cell({ row, column }: { row: RowChange; column: string }) {
  const before = fieldOf(row.before, column);
  const after = fieldOf(row.after, column);
  if (sameJson(before, after)) {
    return <span className="text-muted">{before !== undefined && <Value value={before} limit={CELL_LIMIT} />}</span>;
  }
  if (row.before === null) return <Side side="after" value={after} limit={CELL_LIMIT} />;
  if (row.after === null) return <Side side="before" value={before} limit={CELL_LIMIT} />;
  return <ValueChange before={before} after={after} limit={CELL_LIMIT} />;
}
