import { useState } from "react";
import type { BulkItem, BulkMove } from "@/lib/core/view/bulk";
import { BULK_MOVES, BULK_STATUSES } from "@/lib/core/view/bulk";
import type { ProposalActions } from "../card/actions";
import { useCommands } from "../shell/commands";
import { Button, TextButton } from "../ui/button";
import { BulkDialog } from "./bulk-dialog";
import { BULK } from "./bulk-moves";
import type { Ticks } from "./use-ticks";

/** While anything is ticked, the keys for approving and rejecting are this bar's and not the card's. */
export function BulkBar({ ticks, bulk }: { ticks: Ticks; bulk: ProposalActions["bulk"] }) {
  const [asking, setAsking] = useState<{ move: BulkMove; items: BulkItem[] } | null>(null);
  const items = ticks.isReading ? [] : [...ticks.ticked.values()].map(({ id, hash, status }) => ({ id, hash, status }));
  const moves = BULK_MOVES.filter((move) => items.some(({ status }) => BULK_STATUSES[move].includes(status)));
  useCommands([
    ...moves.map((move) => ({
      label: `${BULK[move].label} the ${items.length} selected`,
      key: BULK[move].key,
      run: () => setAsking({ move, items }),
    })),
    ...(ticks.isInUse ? [{ label: "Clear the selection", key: "escape", run: ticks.clear }] : []),
  ]);

  return (
    <>
      {ticks.isInUse && (
        <section aria-label="Selection" className="grid shrink-0 gap-2 border-line border-t bg-sunken p-3">
          <p className="flex items-baseline gap-3 font-medium">
            {ticks.isReading ? "Selecting…" : `${items.length.toLocaleString("en")} selected`}
            <TextButton className="ml-auto" onClick={ticks.tickAll}>
              Select all
            </TextButton>
            <TextButton onClick={ticks.clear}>Clear</TextButton>
          </p>
          <div className="flex flex-wrap gap-2">
            {moves.map((move) => (
              <Button
                key={move}
                tone={BULK[move].tone}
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
      {asking && <BulkDialog {...asking} bulk={bulk} onSent={ticks.clear} onClose={() => setAsking(null)} />}
    </>
  );
}
