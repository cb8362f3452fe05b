import { usePathname, useSearchParams } from "next/navigation";
import { useWorkspace } from "../shell/workspace-context";
import { inboxUrl, type Place, viewNamed } from "./views";

/** The view, search and selection live in the URL. Moving changes it without asking the server for a page. */
export function usePlace() {
  const { slug } = useWorkspace();
  const query = useSearchParams();
  const id = Number(usePathname().split("/")[4]) || null;
  const place = { view: viewNamed(query.get("view")), search: query.get("q") ?? "", id };
  const urlOf = (change: Partial<Place>) => inboxUrl(slug, { ...place, ...change });
  return {
    ...place,
    urlOf,
    go: (change: Partial<Place>) => history.pushState(null, "", urlOf(change)),
    replace: (change: Partial<Place>) => history.replaceState(null, "", urlOf(change)),
  };
}
