import { clsx } from "clsx";
import type { ReactNode } from "react";

interface Column<Item> {
  header: string;
  cell(item: Item): ReactNode;
  /** Buttons, which need no heading on screen. */
  isActions?: boolean;
}

interface Props<Item> {
  items: Item[];
  keyOf(item: Item): string | number;
  columns: Column<Item>[];
  empty: string;
}

/** On a phone each row becomes a list of labelled values. */
export function Table<Item>({ items, keyOf, columns, empty }: Props<Item>) {
  if (items.length === 0) {
    return <p className="rounded-lg border border-line border-dashed px-4 py-8 text-center text-muted">{empty}</p>;
  }
  return (
    <div className="overflow-hidden rounded-lg border border-line">
      <table className="stacking w-full text-left">
        <thead className="border-line border-b bg-sunken text-muted text-xs">
          <tr>
            {columns.map(({ header, isActions }) => (
              <th key={header} scope="col" className="px-3 py-2 font-medium">
                <span className={clsx(isActions && "sr-only")}>{header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="divide-y divide-line">
          {items.map((item) => (
            <tr key={keyOf(item)}>
              {columns.map(({ header, cell, isActions }) => (
                <td key={header} data-label={isActions ? "" : header} className="px-3 py-2">
                  <div className={clsx(isActions ? "flex gap-2 md:justify-end" : "wrap-anywhere md:min-w-12")}>
                    {cell(item)}
                  </div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
