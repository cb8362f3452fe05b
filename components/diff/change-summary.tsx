import { useMemo } from "react";
import type { RowChange } from "@/lib/core/envelope/changes";
import { plural } from "@/lib/core/text";
import { columnChangesOf } from "@/lib/core/view/column-changes";
import { useMore } from "../ui/use-more";
import { FieldList, FieldRow } from "./fields";
import { Becomes, Value } from "./value";

/** Up to this many rows can be read one by one. */
const FEW = 10;
const VALUE_LIMIT = 60;

/** For each column of a large diff, its commonest changes and what they come to. */
export function ChangeSummary({ rows }: { rows: RowChange[] }) {
  const columns = useMemo(() => (rows.length > FEW ? columnChangesOf(rows) : []), [rows]);
  const [shown, more] = useMore(columns, 8, "changed columns");
  if (columns.length === 0) return null;
  return (
    <div className="border-line border-b">
      <FieldList>
        {shown.map(({ column, commonest, distinct, net }) => (
          <FieldRow key={column} label={column} isCode>
            <span className="flex flex-wrap items-baseline gap-x-5">
              {net !== null && <b className="font-sans">Sum {net.replace("-", "−")}</b>}
              {commonest.map(({ before, after, count }, index) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: they are worked out anew together
                <span key={index}>
                  <Value value={before} limit={VALUE_LIMIT} /> <Becomes /> <Value value={after} limit={VALUE_LIMIT} />{" "}
                  <span className="font-sans text-muted">in {count.toLocaleString("en")}</span>
                </span>
              ))}
              {distinct > commonest.length && (
                <span className="font-sans text-muted">and {plural(distinct - commonest.length, "other change")}</span>
              )}
            </span>
          </FieldRow>
        ))}
      </FieldList>
      {more}
    </div>
  );
}
