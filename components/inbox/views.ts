import type { Status, StatusCounts } from "@/lib/core/lifecycle/status";

export interface View {
  name: string;
  label: string;
  /** None means all. */
  statuses: Status[];
  empty: string;
}

const WAITING: View = { name: "waiting", label: "Waiting", statuses: ["pending"], empty: "Nothing is waiting" };

export const VIEWS: View[] = [
  WAITING,
  {
    name: "open",
    label: "All open",
    statuses: ["pending", "needs_revision", "approved", "executing"],
    empty: "Nothing is open",
  },
  {
    name: "attention",
    label: "Needs attention",
    statuses: ["unknown", "stale", "failed", "expired"],
    empty: "Nothing needs attention",
  },
  { name: "history", label: "History", statuses: [], empty: "No proposals yet" },
];

export function viewNamed(name: string | null): View {
  return VIEWS.find((view) => view.name === name) ?? WAITING;
}

export function countIn(view: View, counts: StatusCounts): number {
  return view.statuses.reduce((sum, status) => sum + (counts[status] ?? 0), 0);
}

export interface Place {
  view: View;
  search?: string;
  id?: number | null;
}

export function inboxUrl(workspace: string, { view, search, id }: Place): string {
  const query = new URLSearchParams({
    ...(view !== WAITING && { view: view.name }),
    ...(search && { q: search }),
  }).toString();
  return `/w/${workspace}/proposals${id ? `/${id}` : ""}${query && `?${query}`}`;
}
