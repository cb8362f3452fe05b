import { useVirtualizer } from "@tanstack/react-virtual";
import { clsx } from "clsx";
import { ChevronDown } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { useCallback, useEffect, useEffectEvent, useRef } from "react";
import { LIMITS } from "@/lib/core/limits";
import { plural } from "@/lib/core/text";
import type { ProposalSummary } from "@/lib/core/view/summary";
import { Marked } from "../ui/text";
import { ProposalRow } from "./proposal-row";
import type { Listing } from "./use-listing";
import type { CurrentPlace } from "./use-place";
import type { Ticks } from "./use-ticks";

const ROW_HEIGHT = 77;
const HEADER_HEIGHT = 33;

interface Props {
  listing: Listing;
  place: CurrentPlace;
  /** Absent for someone who cannot decide. */
  ticks: Ticks | undefined;
  /** What stands in for the list when it has nothing to show. */
  children: ReactNode;
}

/** Draws only the rows in view, and reads the next page as they near the end. */
export function ProposalList({ listing, place, ticks, children }: Props) {
  const { rows, present, arrivals, fold, setHeld, query } = listing;
  const scroller = useRef<HTMLDivElement>(null);
  const getItemKey = useCallback(
    (index: number) => {
      const row = rows[index];
      return !row ? index : "items" in row ? row.name : row.id;
    },
    [rows],
  );
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey,
    estimateSize: (index) => (typeof getItemKey(index) === "string" ? HEADER_HEIGHT : ROW_HEIGHT),
    overscan: 6,
  });
  const inView = virtual.getVirtualItems();

  const reveal = useEffectEvent((id: number | null) => {
    const index = rows.findIndex((row) => "id" in row && row.id === id);
    if (index >= 0) virtual.scrollToIndex(index);
  });
  useEffect(() => reveal(place.id), [place.id]);

  const wantsMore =
    !place.group &&
    query.hasNextPage &&
    !query.isFetching &&
    !query.isError &&
    (inView.at(-1)?.index ?? 0) >= rows.length - 10;
  const { fetchNextPage } = query;
  useEffect(() => {
    if (wantsMore) void fetchNextPage();
  }, [wantsMore, fetchNextPage]);

  function tick(label: string, items: ProposalSummary[]) {
    const some = items.filter(({ id }) => present.has(id));
    const isTicked = some.length > 0 && some.every(({ id }) => ticks?.ticked.has(id));
    return ticks && <Tick label={label} checked={isTicked} onChange={() => ticks.toggle(some)} />;
  }

  function open(id: number) {
    setHeld(false);
    place.go({ id });
  }

  const gaps =
    rows.length > 0
      ? { paddingTop: inView[0]?.start ?? 0, paddingBottom: virtual.getTotalSize() - (inView.at(-1)?.end ?? 0) }
      : undefined;

  return (
    <div
      ref={scroller}
      onPointerLeave={() => setHeld(false)}
      className="relative flex-1 overflow-y-auto [overflow-anchor:none]"
    >
      {arrivals > 0 && (
        <div className="sticky top-0 z-10 flex h-0 justify-center">
          <button
            type="button"
            onClick={() => setHeld(false)}
            className="h-5 cursor-pointer rounded-b-lg bg-accent px-3 font-medium text-on-accent text-xs shadow"
          >
            Show {arrivals.toLocaleString("en")} new
          </button>
        </div>
      )}
      {children}
      <ul
        aria-label="Proposals"
        style={gaps}
        // These are the last list's rows, until the next has loaded.
        inert={query.isPlaceholderData}
        onPointerMove={(event) => (event.movementX || event.movementY) && setHeld(true)}
        className="transition-opacity inert:opacity-50 inert:delay-150"
      >
        {inView.map(({ index, key }) => {
          const row = rows[index];
          if (!row) return null;
          return (
            <li
              key={key}
              ref={virtual.measureElement}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={rows.length}
              inert={"id" in row && !present.has(row.id)}
              className="relative border-line border-b inert:opacity-40"
            >
              {"items" in row ? (
                <div className="flex h-8 items-center gap-2 bg-sunken pr-3.5 font-medium text-xs">
                  <span className="flex w-7.5 shrink-0 justify-end">
                    {tick(`Select all of ${row.name}`, row.items)}
                  </span>
                  <button
                    type="button"
                    aria-expanded={!row.isFolded}
                    onClick={() => fold(row.name, !row.isFolded)}
                    className="flex h-full min-w-0 flex-1 cursor-pointer items-center gap-2 text-left"
                  >
                    <span className="min-w-0 flex-1 truncate">
                      <Marked>{row.name}</Marked>
                    </span>
                    <span className="text-muted tabular-nums">{row.items.length}</span>
                    <ChevronDown size={14} className={clsx("shrink-0 text-muted", row.isFolded && "-rotate-90")} />
                  </button>
                </div>
              ) : (
                <ProposalRow
                  proposal={row}
                  isSelected={row.id === place.id}
                  href={place.urlOf({ id: row.id })}
                  onOpen={() => open(row.id)}
                  tick={tick(`Select #${row.id}`, [row])}
                />
              )}
            </li>
          );
        })}
      </ul>
      {place.group && query.hasNextPage && present.size >= LIMITS.bulk && (
        <p className="p-3 text-muted text-xs">
          Only the first {plural(present.size, "proposal")} are grouped. Filter to reach the rest.
        </p>
      )}
    </div>
  );
}

/** Its label is larger than the box, for a thumb. */
function Tick({ label, ...props }: { label: string } & ComponentProps<"input">) {
  return (
    <label className="-m-2 flex cursor-pointer p-2">
      <input type="checkbox" aria-label={label} className="size-4 cursor-pointer accent-accent" {...props} />
    </label>
  );
}
