import { usePathname, useSearchParams } from "next/navigation";
import type { Role } from "@/lib/core/actor";
import { useWorkspace } from "../shell/workspace-context";
import type { Place } from "./views";
import { FILTERS, inboxUrl, LIST_PARAMETERS, viewNamed } from "./views";

function placeAt(pathname: string, query: URLSearchParams, role: Role): Place {
  const place: Place = { id: Number(pathname.split("/")[4]) || null };
  if (query.has("view")) place.view = viewNamed(query.get("view"), role);
  for (const name of LIST_PARAMETERS) place[name] = query.get(name) ?? "";
  return place;
}

/** The view, filters and selection live in the URL. Moving changes it without asking the server for a page. */
export function usePlace() {
  const { slug, role } = useWorkspace();
  const place = placeAt(usePathname(), useSearchParams(), role);
  // From the address bar, because what is drawn follows it a moment late, and would undo the change before.
  const current = () => placeAt(location.pathname, new URLSearchParams(location.search), role);
  const urlAfter = (change: Place) => {
    // The open card may not be in another list.
    const isAnotherList = FILTERS.some((name) => name in change);
    return inboxUrl(slug, { ...current(), ...(isAnotherList && { id: null }), ...change });
  };
  return {
    isNarrowed: FILTERS.some((name) => place[name]),
    isOpen: (id: number) => current().id === id,
    /** Opens a card of the list that is drawn, unless the address has moved on to another list. */
    select(id: number | null) {
      const now = current();
      const isSameList = now.view === place.view && FILTERS.every((name) => now[name] === place[name]);
      if (isSameList) history.replaceState(null, "", urlAfter({ id }));
    },
    ...place,
    view: place.view ?? viewNamed(null, role),
    id: place.id ?? null,
    urlOf: (change: Place) => inboxUrl(slug, { ...place, ...change }),
    go: (change: Place) => history.pushState(null, "", urlAfter(change)),
    replace: (change: Place) => history.replaceState(null, "", urlAfter(change)),
  };
}

export type CurrentPlace = ReturnType<typeof usePlace>;
