import type { BulkMove, BulkResult } from "@/lib/core/view/bulk";
import { statusLabel } from "../card/badges";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { type Line, Lines, PanelStack } from "./bulk-lines";
import { BULK } from "./bulk-moves";

export interface Sent {
  included: Line[];
  leftOut: Line[];
  results: BulkResult[];
}

/** What came of a bulk move, for each proposal. */
export function BulkResults({ move, sent, onClose }: { move: BulkMove; sent: Sent; onClose(): void }) {
  const results = new Map(sent.results.map((result) => [result.id, result]));
  const [made, halfMade, refused]: [Line[], Line[], Line[]] = [[], [], []];
  for (const line of sent.included) {
    const { refusal, status } = results.get(line.id) ?? {};
    if (refusal || !status) refused.push({ ...line, note: refusal });
    else if (move === "approve" && status === "pending") halfMade.push(line);
    else made.push({ ...line, note: move === "renew" ? `Now ${statusLabel(status).toLowerCase()}.` : null });
  }

  const count = ({ length }: Line[]) => length.toLocaleString("en");
  const waiting =
    halfMade.length > 0
      ? `; ${count(halfMade)} still ${halfMade.length === 1 ? "needs" : "need"} another approval`
      : "";
  const title = `${BULK[move].done} ${count(made)} of ${count([...sent.included, ...sent.leftOut])}${waiting}`;
  return (
    <Dialog wide title={title} onClose={onClose}>
      <Button data-autofocus onClick={onClose} className="order-last justify-self-start">
        Done
      </Button>
      <PanelStack>
        <Lines title="Refused" lines={refused} />
        <Lines title="Left out" lines={sent.leftOut} />
        <Lines title="Your approval was added" lines={halfMade} />
        <Lines title={BULK[move].done} lines={made} />
      </PanelStack>
    </Dialog>
  );
}
