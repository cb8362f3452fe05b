import { keepPreviousData, useInfiniteQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { LIMITS } from "@/lib/core/limits";
import { groupNameOf } from "@/lib/core/view/bulk";
import type { ProposalPage, ProposalSummary } from "@/lib/core/view/summary";
import { proposalsQuery } from "../data/queries";
import { useWorkspace } from "../shell/workspace-context";
import { type Group, groupsOf } from "./groups";
import type { CurrentPlace } from "./use-place";
import { useSteadyOrder } from "./use-steady-order";
import { FILTERS } from "./views";

/** So that every group's heading is in view at once. */
const FOLDED_ABOVE = 10;

type ListedGroup = Group<ProposalSummary> & { isFolded: boolean };

/** Pages are read one after another, so one that has moved may be on two. */
function itemsOf(pages: ProposalPage[] = []): ProposalSummary[] {
  return [...new Map(pages.flatMap((page) => page.items).map((item) => [item.id, item])).values()];
}

/** A day in the reader's own zone, as an instant. Anything else goes to the server as it is, to be refused there. */
function instantOf(day: string | undefined, time: string): string {
  return new Date(`${day}T${time}`).toJSON() ?? day ?? "";
}

/** The proposals of a place, in the order that they are shown. A search looks through all history. */
export function useListing(place: CurrentPlace) {
  const { slug } = useWorkspace();
  const client = useQueryClient();
  const { sort = "", group } = place;
  const filters = {
    ...Object.fromEntries(FILTERS.map((name) => [name, place[name] ?? ""])),
    view: place.q ? "history" : place.view,
    from: instantOf(place.from, "00:00"),
    to: instantOf(place.to, "23:59:59.999"),
  };
  const inLargePages = { ...filters, sort, limit: String(LIMITS.pageSize) };
  const asked = group ? inLargePages : { ...filters, sort };
  const key = JSON.stringify(asked);

  const query = useInfiniteQuery({ ...proposalsQuery(slug, asked), placeholderData: keepPreviousData });
  const { data, hasNextPage, isFetching, isError, isPlaceholderData, fetchNextPage } = query;
  const [folds, setFolds] = useState<ReadonlyMap<string, boolean>>(new Map());

  const fresh = useMemo(() => itemsOf(data?.pages), [data]);
  const { shown, setHeld } = useSteadyOrder(fresh, isPlaceholderData ? "" : key);

  const layout = useMemo(() => {
    const present = new Set(fresh.map(({ id }) => id));
    const groups: ListedGroup[] = groupsOf(group ? shown : [], (one) =>
      groupNameOf(one.agent, one.target, one.operation),
    ).map((one) => ({ ...one, isFolded: folds.get(one.name) ?? one.items.length > FOLDED_ABOVE }));
    const rows = group ? groups.flatMap((one) => [one, ...(one.isFolded ? [] : one.items)]) : shown;
    return {
      /** What is drawn. While the order is held, that includes proposals that have left the list. */
      rows,
      present,
      arrivals: fresh.length - shown.filter(({ id }) => present.has(id)).length,
      /** Those that the keys can reach. */
      items: isPlaceholderData ? [] : rows.filter((row): row is ProposalSummary => "id" in row && present.has(row.id)),
    };
  }, [fresh, shown, group, folds, isPlaceholderData]);

  const wantsMore = Boolean(group) && hasNextPage && !isFetching && !isError && fresh.length < LIMITS.bulk;
  useEffect(() => {
    if (wantsMore) void fetchNextPage();
  }, [wantsMore, fetchNextPage]);

  /** As many as one bulk move takes, whether or not they have been scrolled to. */
  async function readAll() {
    const { pages } = await client.fetchInfiniteQuery({
      ...proposalsQuery(slug, inLargePages),
      queryKey: [slug, "all proposals", inLargePages],
      pages: LIMITS.bulk / LIMITS.pageSize,
      gcTime: 0,
    });
    return { items: itemsOf(pages), isWhole: !pages.at(-1)?.next_cursor };
  }

  return {
    ...layout,
    query,
    key,
    /** The same for the same proposals in another order. */
    filtersKey: JSON.stringify(filters),
    setHeld,
    readAll,
    fold: (name: string, isFolded: boolean) => setFolds(new Map(folds).set(name, isFolded)),
  };
}

export type Listing = ReturnType<typeof useListing>;
