import { useState } from "react";
import { LIMITS } from "@/lib/core/limits";
import type { ProposalSummary } from "@/lib/core/view/summary";

/** The proposals ticked for a bulk move, each as it was listed then: a later revision is not what was ticked. */
export function useTicks(listKey: string) {
  const [state, setState] = useState({ listKey, ticked: new Map<number, ProposalSummary>() });
  const ticked = state.listKey === listKey ? state.ticked : new Map<number, ProposalSummary>();

  /** Ticks them all, or unticks them if they all are. */
  function toggle(items: ProposalSummary[]) {
    const next = new Map(ticked);
    const areAllTicked = items.every(({ id }) => ticked.has(id));
    for (const item of items) {
      if (areAllTicked) next.delete(item.id);
      else if (!next.has(item.id) && next.size < LIMITS.bulk) next.set(item.id, item);
    }
    setState({ listKey, ticked: next });
  }

  return { ticked, toggle, clear: () => setState({ listKey, ticked: new Map() }) };
}

export type Ticks = ReturnType<typeof useTicks>;
