import { useVirtualizer } from "@tanstack/react-virtual";
import { clsx } from "clsx";
import { type ReactNode, useRef } from "react";
import { shorten } from "@/lib/core/text";
import { spellOutHidden } from "@/lib/core/view/hidden-characters";
import { Text } from "../ui/text";

/** Up to this many rows are all in the page, where the browser's own search finds them. */
const ALL_AT_ONCE = 100;
const ROW_HEIGHT = 37;
const CELL = "px-3 py-1.5 align-baseline";

interface Props {
  columns: string[];
  count: number;
  cellsOf(row: number): ReactNode[];
  /** A narrow first column, which has no name. */
  lead?: { header: ReactNode; cellOf(row: number): ReactNode };
  isDimmed?(row: number): boolean;
}

/** A table of exact values. A long one scrolls in place, and draws only the rows in view. */
export function ValueTable({ columns, count, cellsOf, lead, isDimmed }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const isLong = count > ALL_AT_ONCE;
  const virtual = useVirtualizer({
    count,
    enabled: isLong,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  const inView = virtual.getVirtualItems();
  const rows = isLong ? inView.map(({ index }) => index) : Array.from({ length: count }, (_none, index) => index);
  const gap = (height: number) => isLong && <tr style={{ height }} className="border-0! p-0!" />;

  return (
    <div
      ref={scroller}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide or long table must scroll by keyboard
      tabIndex={0}
      className={clsx("relative overflow-auto -outline-offset-2", isLong && "h-[60dvh] [overflow-anchor:none]")}
    >
      <table aria-rowcount={count + 1} className="stacking w-full text-left font-mono text-xs/6">
        <thead className="sticky top-0 z-10 bg-surface text-muted shadow-[0_1px_var(--color-line)]">
          <tr>
            {lead && (
              <th scope="col" className="w-px pl-3">
                {lead.header}
              </th>
            )}
            {columns.map((name, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a key column may also be a changed one
              <th key={index} scope="col" className={`${CELL} font-normal`}>
                <div className="w-max max-w-80">
                  <Text limit={200}>{name}</Text>
                </div>
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="divide-y divide-line">
          {gap(inView[0]?.start ?? 0)}
          {rows.map((row) => (
            <tr
              key={row}
              ref={isLong ? virtual.measureElement : undefined}
              data-index={row}
              aria-rowindex={row + 2}
              className={clsx(isDimmed?.(row) && "bg-sunken grayscale")}
            >
              {lead && <td className="py-2 pl-3 align-top">{lead.cellOf(row)}</td>}
              {cellsOf(row).map((cell, index) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: cells are in step with the columns
                <td key={index} data-label={spellOutHidden(shorten(columns[index] ?? "", 200))} className={CELL}>
                  <div className="md:w-max md:max-w-80">{cell}</div>
                </td>
              ))}
            </tr>
          ))}
          {gap(virtual.getTotalSize() - (inView.at(-1)?.end ?? 0))}
        </tbody>
      </table>
    </div>
  );
}
