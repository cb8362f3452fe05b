import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { LIMITS } from "@/lib/core/limits";
import type { ProposalSummary } from "@/lib/core/view/summary";
import { proposalsQuery } from "../data/queries";
import { useWorkspace } from "../shell/workspace-context";
import type { CurrentPlace } from "./use-place";

/** So that every group's heading is in view at once. */
const FOLDED_ABOVE = 10;

export interface Group {
  name: string;
  items: ProposalSummary[];
  isFolded?: boolean;
}

export function groupsOf(items: ProposalSummary[]): Group[] {
  const groups = new Map<string, Group>();
  for (const item of items) {
    const name = `${item.agent} · ${item.target} › ${item.operation}`;
    const group = groups.get(name) ?? { name, items: [] };
    groups.set(name, group);
    group.items.push(item);
  }
  // By name, so that a group stays where it is as it fills and empties.
  return [...groups.values()].sort((a, b) => a.name.localeCompare(b.name));
}

/** The proposals of a place, in the order that they are shown. A search looks through all history. */
export function useListing({ view, q = "", risk = "", agent = "", target = "", sort = "", group }: CurrentPlace) {
  const filters = {
    view: q ? "history" : view,
    q,
    risk,
    agent,
    target,
    sort,
    limit: group ? String(LIMITS.pageSize) : "",
  };
  const query = useInfiniteQuery({
    ...proposalsQuery(useWorkspace().slug, filters),
    placeholderData: keepPreviousData,
  });
  const { data, hasNextPage, isFetching, isError, fetchNextPage } = query;

  const [folds, setFolds] = useState<ReadonlyMap<string, boolean>>(new Map());

  const { all, items, groups } = useMemo(() => {
    // Pages are read one after another, so one that has moved may be on two.
    const listed = [...new Map(data?.pages.flatMap((page) => page.items).map((item) => [item.id, item])).values()];
    const grouped = group
      ? groupsOf(listed).map((one) => ({ ...one, isFolded: folds.get(one.name) ?? one.items.length > FOLDED_ABOVE }))
      : null;
    return {
      all: listed,
      groups: grouped,
      items: grouped?.flatMap((one) => (one.isFolded ? [] : one.items)) ?? listed,
    };
  }, [data, group, folds]);

  const wantsMore = Boolean(group) && hasNextPage && !isFetching && !isError && all.length < LIMITS.bulk;
  useEffect(() => {
    if (wantsMore) void fetchNextPage();
  }, [wantsMore, fetchNextPage]);

  return {
    query,
    all,
    items,
    groups,
    fold: (name: string, isFolded: boolean) => setFolds(new Map(folds).set(name, isFolded)),
    key: JSON.stringify(filters),
  };
}

export type Listing = ReturnType<typeof useListing>;
