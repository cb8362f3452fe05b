import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { parseStored } from "@/lib/core/json/parse";
import { MINUTE, SECOND } from "@/lib/core/time";
import type { BulkItem, BulkLine, BulkMove } from "@/lib/core/view/bulk";
import type { Card, CardStatus } from "@/lib/core/view/card";
import type { Overview } from "@/lib/core/view/list";
import type { ProposalPage } from "@/lib/core/view/summary";
import type { DeliveryPage } from "@/lib/notify/deliveries";
import type { EventPage } from "@/lib/reports/events";
import type { Explanation } from "@/lib/reports/why";
import { failureOf, unreachable } from "./failure";

/** Read again whenever the workspace changes. */
const LIVE = { meta: { isLive: true } };

export type Filters = Record<string, string>;

export function dataUrl(workspace: string, path: string, query: Filters = {}): string {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== "")).toString();
  return `/api/ui/${workspace}/${path}${search && `?${search}`}`;
}

/** Read with the exact parser, so that a number reaches the screen digit for digit. */
async function read<Answer>(url: string, signal: AbortSignal, request?: RequestInit): Promise<Answer> {
  const response = await fetch(url, { ...request, signal }).catch(unreachable);
  if (response.ok) return parseStored(await response.text()) as Answer;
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
  return { ...pages<ProposalPage>(workspace, "proposals", filters), ...LIVE };
}

export function eventsQuery(workspace: string, filters: Filters) {
  return pages<EventPage>(workspace, "events", filters);
}

export function deliveriesQuery(workspace: string) {
  return { ...pages<DeliveryPage>(workspace, "deliveries", {}), refetchInterval: 2 * SECOND };
}

export function overviewQuery(workspace: string) {
  return queryOptions({
    queryKey: [workspace, "overview"],
    queryFn: ({ signal }) => read<Overview>(dataUrl(workspace, "overview"), signal),
    // An approval that nobody acts on comes to need attention without any event.
    refetchInterval: MINUTE,
    ...LIVE,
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

export function cardStatusQuery(workspace: string, id: number) {
  return queryOptions({
    queryKey: [workspace, "status", id],
    queryFn: ({ signal }) => read<CardStatus>(dataUrl(workspace, `proposals/${id}/status`), signal),
    // An agent's coming and going is no event.
    refetchInterval: 3 * SECOND,
    ...LIVE,
  });
}

export function bulkQuery(workspace: string, move: BulkMove, items: BulkItem[]) {
  const body = JSON.stringify({ move, items });
  return queryOptions({
    queryKey: [workspace, "bulk", body],
    queryFn: ({ signal }) => read<BulkLine[]>(dataUrl(workspace, "bulk"), signal, { method: "POST", body }),
    structuralSharing: false,
    // An old answer would show rows that have been unticked since.
    gcTime: 0,
    ...LIVE,
  });
}

export function whyQuery(workspace: string, id: number, version: string) {
  return queryOptions({
    queryKey: [workspace, "why", id, version],
    queryFn: ({ signal }) => read<Explanation>(dataUrl(workspace, `proposals/${id}/why`), signal),
  });
}
