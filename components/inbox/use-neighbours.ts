import { useState } from "react";
import type { ProposalSummary } from "@/lib/core/view/summary";

/** The proposals before and after the selected one, also once that has left the list. */
export function useNeighbours(items: ProposalSummary[], id: number | null) {
  const [lastHeldIn, setLastHeldIn] = useState(items);
  const isListed = items.some((item) => item.id === id);
  if (isListed && lastHeldIn !== items) setLastHeldIn(items);

  const order = (isListed ? items : lastHeldIn).map((item) => item.id);
  const index = order.indexOf(id ?? 0);
  if (index < 0) return { next: items[0]?.id, previous: undefined };
  const present = new Set(items.map((item) => item.id));
  return {
    next: order.slice(index + 1).find((other) => present.has(other)),
    previous: order.slice(0, index).findLast((other) => present.has(other)),
  };
}
