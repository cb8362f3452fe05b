import type { Role } from "@/lib/core/actor";
import { roleMay } from "@/lib/core/permissions";
import type { ViewName } from "@/lib/core/view/list";
import { VIEW_NAMES } from "@/lib/core/view/list";
import { pageUrl } from "../ui/page-link";

export const VIEWS: Record<ViewName, { label: string; empty: string }> = {
  waiting: { label: "Waiting for me", empty: "Nothing waits for you" },
  open: { label: "All open", empty: "Nothing is open" },
  attention: { label: "Needs attention", empty: "Nothing needs attention" },
  history: { label: "History", empty: "No proposals yet" },
};

/** Nothing ever waits for a Viewer. */
export function viewNamed(name: string | null, role: Role): ViewName {
  return VIEW_NAMES.find((view) => view === name) ?? (roleMay(role, "decide") ? "waiting" : "open");
}

/** These say which proposals are listed, and the other parameters only in what order. */
export const FILTERS = ["q", "risk", "agent", "target", "status", "from", "to"] as const;
export const LIST_PARAMETERS = [...FILTERS, "sort", "group"] as const;

export type Place = { view?: ViewName; id?: number | null } & Partial<Record<(typeof LIST_PARAMETERS)[number], string>>;

export function inboxUrl(workspace: string, { id, ...query }: Place): string {
  return pageUrl(workspace, `proposals${id ? `/${id}` : ""}`, query);
}
