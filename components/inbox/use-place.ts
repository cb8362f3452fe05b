import { usePathname, useSearchParams } from "next/navigation";
import { useWorkspace } from "../shell/workspace-context";
import type { Place } from "./views";
import { inboxUrl, LIST_PARAMETERS, viewNamed } from "./views";

/** The view, filters and selection live in the URL. Moving changes it without asking the server for a page. */
export function usePlace() {
  const { slug, role } = useWorkspace();
  const query = useSearchParams();
  const id = Number(usePathname().split("/")[4]) || null;
  const view = viewNamed(query.get("view"), role);
  const place: Place = { ...(query.has("view") && { view }), id };
  for (const name of LIST_PARAMETERS) place[name] = query.get(name) ?? "";
  const urlOf = (change: Place) => inboxUrl(slug, { ...place, ...change });

  return {
    ...place,
    view,
    id,
    urlOf,
    go: (change: Place) => history.pushState(null, "", urlOf(change)),
    replace: (change: Place) => history.replaceState(null, "", urlOf(change)),
  };
}

export type CurrentPlace = ReturnType<typeof usePlace>;
