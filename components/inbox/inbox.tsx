"use client";

import { keepPreviousData, useInfiniteQuery, useQueryClient } from "@tanstack/react-query";
import { clsx } from "clsx";
import { useEffect, useEffectEvent, useState } from "react";
import { SECOND } from "@/lib/core/time";
import type { ProposalActions } from "../card/actions";
import { CardPane } from "../card/card-pane";
import { cardQuery, proposalsQuery } from "../data/queries";
import { useShortcut } from "../shell/use-shortcut";
import { useWorkspace } from "../shell/workspace-context";
import { Button } from "../ui/button";
import { ErrorNotice } from "../ui/notice";
import { Empty, Loading } from "../ui/page";
import { EmptyInbox } from "./empty-inbox";
import { ProposalRow } from "./proposal-row";
import { SearchBox } from "./search-box";
import { Toast } from "./toast";
import { usePlace } from "./use-place";

const showsListAndCard = () => matchMedia("(min-width: 48rem)").matches;

export function Inbox({ actions }: { actions: ProposalActions }) {
  const { slug } = useWorkspace();
  const client = useQueryClient();
  const place = usePlace();
  const { view, search, id } = place;
  const [toast, setToast] = useState<{ message: string } | null>(null);

  const list = useInfiniteQuery({
    ...proposalsQuery(slug, { status: view.statuses.join(), q: search }),
    placeholderData: keepPreviousData,
  });
  const items = list.data?.pages.flatMap((page) => page.items) ?? [];
  // Found by number, so that they still work once the selected proposal has left the list.
  const next = items.find((item) => id === null || item.id < id)?.id;
  const previous = items.findLast((item) => id !== null && item.id > id)?.id;

  const first = list.isPlaceholderData || list.isFetching ? undefined : items[0]?.id;
  const select = useEffectEvent((wanted: number) => place.replace({ id: wanted }));
  useEffect(() => {
    if (id === null && first && showsListAndCard()) select(first);
  }, [id, first]);

  useEffect(() => {
    if (next) void client.prefetchQuery({ ...cardQuery(slug, next), staleTime: 30 * SECOND });
  }, [client, slug, next]);

  useShortcut("j", () => (next ? place.replace({ id: next }) : list.hasNextPage && list.fetchNextPage()), {
    repeats: true,
  });
  useShortcut("k", () => previous && place.replace({ id: previous }), { repeats: true });

  const moveOn = () => view.name === "waiting" && place.replace({ id: next ?? previous ?? null });

  const isEmpty = list.isSuccess && items.length === 0;
  return (
    <main className="flex min-w-0 flex-1">
      <h1 className="sr-only">{view.label}</h1>
      <div
        className={clsx("flex w-full shrink-0 flex-col border-line md:w-72 md:border-r xl:w-92", id && "max-md:hidden")}
      >
        <p className="px-4 pt-3 font-semibold lg:hidden">{view.label}</p>
        <SearchBox value={search} onChange={(q) => place.replace({ search: q })} />
        <div className="relative flex-1 overflow-y-auto">
          {list.error && (
            <div className="p-3">
              <ErrorNotice error={list.error} />
            </div>
          )}
          {list.isPending && <Loading label="Loading proposals" />}
          {isEmpty && (
            <Empty title={search ? "No matches" : view.empty}>{search && "Try fewer words, or look in History."}</Empty>
          )}
          {isEmpty && !search && <EmptyInbox className="md:hidden" />}
          <ul aria-label="Proposals">
            {items.map((item) => (
              <ProposalRow
                key={item.id}
                proposal={item}
                isSelected={item.id === id}
                href={place.urlOf({ id: item.id })}
                onOpen={() => place.go({ id: item.id })}
              />
            ))}
          </ul>
          {list.hasNextPage && (
            <Button className="m-3" onClick={() => list.fetchNextPage()} aria-busy={list.isFetchingNextPage}>
              Show older
            </Button>
          )}
        </div>
      </div>
      <div className={clsx("flex min-w-0 flex-1 flex-col", !id && "max-md:hidden")}>
        {id ? (
          <CardPane
            key={id}
            id={id}
            actions={actions}
            onDone={(message) => setToast({ message })}
            onMoveOn={moveOn}
            onBack={() => place.go({ id: null })}
          />
        ) : (
          isEmpty && !search && <EmptyInbox className="m-auto" />
        )}
      </div>
      <Toast toast={toast} />
    </main>
  );
}
