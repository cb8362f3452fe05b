"use client";

import { useQueryClient } from "@tanstack/react-query";
import { clsx } from "clsx";
import { useEffect, useEffectEvent, useState } from "react";
import { roleMay } from "@/lib/core/permissions";
import { SECOND } from "@/lib/core/time";
import type { ProposalActions } from "../card/actions";
import { CardPane } from "../card/card-pane";
import { cardQuery } from "../data/queries";
import { useCommands } from "../shell/commands";
import { useShortcut } from "../shell/use-shortcut";
import { useWorkspace } from "../shell/workspace-context";
import { ErrorNotice } from "../ui/notice";
import { Empty, Loading } from "../ui/page";
import { BulkBar } from "./bulk-bar";
import { EmptyInbox } from "./empty-inbox";
import { Filters } from "./filters";
import { ProposalList } from "./proposal-list";
import { SearchBox } from "./search-box";
import { Toast } from "./toast";
import { useListing } from "./use-listing";
import { useNeighbours } from "./use-neighbours";
import { usePlace } from "./use-place";
import { useTicks } from "./use-ticks";
import { VIEWS } from "./views";

const showsListAndCard = () => matchMedia("(min-width: 48rem)").matches;

export function Inbox({ actions }: { actions: ProposalActions }) {
  const { slug, role } = useWorkspace();
  const client = useQueryClient();
  const place = usePlace();
  const { view, id, isNarrowed } = place;
  const listing = useListing(place);
  const { rows, present, items, query: list } = listing;
  const { next, previous } = useNeighbours(items, id);

  const canDecide = roleMay(role, "decide");
  const [toast, setToast] = useState<{ message: string } | null>(null);
  const tell = (message: string) => setToast({ message });
  const ticks = useTicks(listing, tell);

  const first = list.isFetching ? undefined : items[0]?.id;
  const select = useEffectEvent(place.select);
  useEffect(() => {
    if (id === null && first && showsListAndCard()) select(first);
  }, [id, first]);

  useEffect(() => {
    if (next) void client.prefetchQuery({ ...cardQuery(slug, next), staleTime: 30 * SECOND });
  }, [client, slug, next]);

  useShortcut("j", () => next && place.select(next), { repeats: true });
  useShortcut("k", () => previous && place.select(previous), { repeats: true });
  useCommands(
    canDecide && rows.length > 0
      ? [
          { label: "Select all that are listed", run: ticks.tickAll },
          { label: "Select this proposal", key: "x", run: () => ticks.toggle(items.filter((item) => item.id === id)) },
        ]
      : [],
  );

  const moveOn = () => view === "waiting" && !place.q && place.select(next ?? previous ?? null);
  const isEmpty = list.isSuccess && !list.isPlaceholderData && rows.length === 0;
  // A link may open a card that is far down its view. But the keys never decide one that a filter has left out.
  const isListed = id !== null && (!isNarrowed || (present.has(id) && !list.isPlaceholderData));

  return (
    <main className="flex min-w-0 flex-1">
      <h1 className="sr-only">{VIEWS[view].label}</h1>
      <div
        className={clsx(
          "flex w-full shrink-0 flex-col border-line md:w-72 md:border-r xl:w-92",
          id && "max-md:not-has-[dialog]:hidden",
        )}
      >
        <div className="grid grid-cols-1 gap-2 border-line border-b p-3">
          <p className="px-1 font-semibold lg:hidden">{VIEWS[view].label}</p>
          <SearchBox value={place.q ?? ""} onChange={(q) => place.replace({ q })} />
          <Filters place={place} />
        </div>
        <ProposalList key={listing.key} listing={listing} place={place} ticks={canDecide ? ticks : undefined}>
          {list.error && (
            <div className="p-3">
              <ErrorNotice error={list.error} />
            </div>
          )}
          {list.isPending && <Loading label="Loading proposals" />}
          {isEmpty && (
            <Empty title={isNarrowed ? "No matches" : VIEWS[view].empty}>
              {isNarrowed &&
                (place.to && (place.from ?? "") > place.to
                  ? "The first day is after the last."
                  : "Try fewer words or filters.")}
            </Empty>
          )}
          {isEmpty && !isNarrowed && <EmptyInbox className="md:hidden" />}
        </ProposalList>
        <BulkBar ticks={ticks} bulk={actions.bulk} />
      </div>
      <div className={clsx("flex min-w-0 flex-1 flex-col", !id && "max-md:hidden")}>
        {id ? (
          <CardPane
            key={id}
            id={id}
            actions={actions}
            hasKeys={isListed && !ticks.isInUse}
            isStillOpen={() => place.isOpen(id)}
            tell={tell}
            onMoveOn={moveOn}
            onBack={() => place.go({ id: null })}
          />
        ) : (
          isEmpty && !isNarrowed && <EmptyInbox className="m-auto" />
        )}
      </div>
      <Toast toast={toast} />
    </main>
  );
}
