import { lazy, Suspense, useState } from "react";
import type { BulkMove } from "@/lib/core/view/list";
import { BULK_MOVES } from "@/lib/core/view/list";
import type { ProposalSummary } from "@/lib/core/view/summary";
import type { ProposalActions } from "../card/actions";
import { useCommands } from "../shell/commands";
import { Button, TextButton } from "../ui/button";
import { BULK } from "./bulk-moves";
import type { Ticks } from "./use-ticks";

const BulkDialog = lazy(() => import("./bulk-dialog"));

/** While anything is ticked, the keys for approving and rejecting are this bar's and not the card's. */
export function BulkBar({ ticks, bulk }: { ticks: Ticks; bulk: ProposalActions["bulk"] }) {
  const [asking, setAsking] = useState<{ move: BulkMove; items: ProposalSummary[] } | null>(null);
  const items = [...ticks.ticked.values()];
  const moves = BULK_MOVES.filter((move) => items.some(({ status }) => BULK[move].from.includes(status)));
  useCommands([
    ...moves.map((move) => ({
      label: `${BULK[move].label} the ${items.length} selected`,
      key: BULK[move].key,
      run: () => setAsking({ move, items }),
    })),
    ...(items.length > 0 ? [{ label: "Clear the selection", key: "escape", run: ticks.clear }] : []),
  ]);

  return (
    <>
      {items.length > 0 && (
        <section aria-label="Selection" className="grid shrink-0 gap-2 border-line border-t bg-sunken p-3">
          <p className="flex items-baseline justify-between font-medium">
            {items.length.toLocaleString("en")} selected <TextButton onClick={ticks.clear}>Clear</TextButton>
          </p>
          <div className="flex flex-wrap gap-2">
            {moves.map((move) => (
              <Button
                key={move}
                tone={move === "approve" || move === "renew" ? "primary" : "danger"}
                shortcut={BULK[move].key}
                className="flex-1"
                onClick={() => setAsking({ move, items })}
              >
                {BULK[move].label}…
              </Button>
            ))}
          </div>
        </section>
      )}
      {asking && (
        <Suspense>
          <BulkDialog {...asking} bulk={bulk} onSent={ticks.clear} onClose={() => setAsking(null)} />
        </Suspense>
      )}
    </>
  );
}
