import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { parseJson } from "@/lib/core/json/parse";
import type { StatusCounts } from "@/lib/core/lifecycle/status";
import { LIMITS } from "@/lib/core/limits";
import { SECOND } from "@/lib/core/time";
import type { Card } from "@/lib/core/view/card";
import type { ProposalPage } from "@/lib/core/view/summary";
import type { DeliveryPage } from "@/lib/notify/deliveries";
import type { EventPage } from "@/lib/reports/events";
import { failureOf, unreachable } from "./failure";

const REFRESH = 3 * SECOND;

export type Filters = Record<string, string>;

export function dataUrl(workspace: string, path: string, query: Filters = {}): string {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== "")).toString();
  return `/api/ui/${workspace}/${path}${search && `?${search}`}`;
}

/** Read with the exact parser, so that a number reaches the screen digit for digit. */
async function read<Answer>(url: string, signal: AbortSignal): Promise<Answer> {
  const response = await fetch(url, { signal }).catch(unreachable);
  if (response.ok) return parseJson(await response.text(), 2 * LIMITS.depth) as Answer;
  throw await failureOf(response);
}

function pages<Page extends { next_cursor: string | null }>(workspace: string, path: string, filters: Filters) {
  return infiniteQueryOptions({
    queryKey: [workspace, path, filters],
    queryFn: ({ pageParam, signal }) => read<Page>(dataUrl(workspace, path, { ...filters, cursor: pageParam }), signal),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
  });
}

export function proposalsQuery(workspace: string, filters: Filters) {
  return { ...pages<ProposalPage>(workspace, "proposals", filters), refetchInterval: REFRESH };
}

export function eventsQuery(workspace: string, filters: Filters) {
  return pages<EventPage>(workspace, "events", filters);
}

export function deliveriesQuery(workspace: string) {
  return { ...pages<DeliveryPage>(workspace, "deliveries", {}), refetchInterval: 2 * SECOND };
}

export function countsQuery(workspace: string) {
  return queryOptions({
    queryKey: [workspace, "counts"],
    queryFn: ({ signal }) => read<StatusCounts>(dataUrl(workspace, "counts"), signal),
    refetchInterval: REFRESH,
  });
}

export function cardQuery(workspace: string, id: number) {
  return queryOptions({
    queryKey: [workspace, "card", id],
    queryFn: ({ signal }) => read<Card>(dataUrl(workspace, `proposals/${id}`), signal),
    // Its copying assigns keys, which would lose a field named __proto__.
    structuralSharing: false,
  });
}

/** Changes whenever the card would, and costs far less to ask for. */
export function cardVersionQuery(workspace: string, id: number) {
  return queryOptions({
    queryKey: [workspace, "card-version", id],
    queryFn: ({ signal }) => read<string>(dataUrl(workspace, `proposals/${id}/version`), signal),
    refetchInterval: REFRESH,
  });
}
