import { useState } from "react";
import { LIMITS } from "@/lib/core/limits";
import { plural } from "@/lib/core/text";
import type { ProposalSummary } from "@/lib/core/view/summary";
import type { Listing } from "./use-listing";

interface State {
  filtersKey: string;
  ticked: ReadonlyMap<number, ProposalSummary>;
  /** Set while the whole list is being read, to be ticked. */
  reading?: Promise<unknown>;
}

function withAll(ticked: State["ticked"], items: ProposalSummary[]): State["ticked"] {
  const next = new Map(ticked);
  for (const item of items) if (!next.has(item.id) && next.size < LIMITS.bulk) next.set(item.id, item);
  return next;
}

/** The proposals ticked for a bulk move, each as it was listed then: a later revision is not what was ticked. */
export function useTicks({ filtersKey, readAll }: Listing, tell: (message: string) => void) {
  const [{ ticked, reading, ...state }, setState] = useState<State>({ filtersKey, ticked: new Map() });
  const clear = () => setState({ filtersKey, ticked: new Map() });
  if (state.filtersKey !== filtersKey) clear();

  /** Ticks them all, or unticks them if they all are. */
  function toggle(items: ProposalSummary[]) {
    const ids = new Set(items.map(({ id }) => id));
    const areAllTicked = items.every(({ id }) => ticked.has(id));
    const next = areAllTicked ? new Map([...ticked].filter(([id]) => !ids.has(id))) : withAll(ticked, items);
    setState({ filtersKey, ticked: next });
  }

  async function tickAll() {
    const read = readAll().catch((error: Error) => void tell(error.message));
    setState({ filtersKey, ticked, reading: read });
    const all = await read;
    if (all?.isWhole === false)
      tell(`At most ${plural(LIMITS.bulk, "proposal")} can be selected, so the rest are not.`);
    // Unless the person has changed the list or the ticks meanwhile.
    setState((now) => (now.reading === read ? { filtersKey, ticked: withAll(ticked, all?.items ?? []) } : now));
  }

  const isReading = reading !== undefined;
  return { ticked, isReading, isInUse: isReading || ticked.size > 0, toggle, tickAll, clear };
}

export type Ticks = ReturnType<typeof useTicks>;
