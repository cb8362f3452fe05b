import { useEffect, useState } from "react";
import type { ProposalSummary } from "@/lib/core/view/summary";

/** Those that were shown, each as it is now, and after them any that come later in the list. */
function inOrderOf(shown: ProposalSummary[], fresh: ProposalSummary[]): ProposalSummary[] {
  const [wasShown, now] = [new Set(shown.map(({ id }) => id)), new Map(fresh.map((item) => [item.id, item]))];
  const last = fresh.findLastIndex(({ id }) => wasShown.has(id));
  return [...shown.map((item) => now.get(item.id) ?? item), ...fresh.slice(last + 1)];
}

/** Keeps a list's rows where they are while the pointer is aimed at them. `key` names the list. */
export function useSteadyOrder(fresh: ProposalSummary[], key: string) {
  const [isHeld, setHeld] = useState(false);
  const [last, setLast] = useState({ key, fresh, isHeld, shown: fresh });
  if (last.key !== key || last.fresh !== fresh || last.isHeld !== isHeld) {
    setLast({ key, fresh, isHeld, shown: isHeld && last.key === key ? inOrderOf(last.shown, fresh) : fresh });
  }

  // Someone who has turned to the keys is aiming at nothing.
  useEffect(() => {
    const release = () => setHeld(false);
    addEventListener("keydown", release);
    return () => removeEventListener("keydown", release);
  }, []);

  return { shown: last.shown, setHeld };
}
