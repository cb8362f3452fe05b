import type { Card } from "@/lib/core/view/card";
import { useDraft } from "../data/use-draft";
import { Button } from "../ui/button";
import { Notice } from "../ui/notice";
import { Text } from "../ui/text";
import type { Move } from "./moves";
import { movesFor } from "./moves";

/** What was typed for a move that someone else's decision has since made impossible. */
export function UnsentReason({ card, move }: { card: Card; move: Move }) {
  const { draft, discard } = useDraft<{ reason?: string }>(`${move} ${card.proposal.id}`);
  if (!draft?.reason?.trim() || movesFor(card).includes(move)) return null;
  return (
    <Notice
      tone="neutral"
      action={
        <Button size="small" onClick={discard}>
          Discard
        </Button>
      }
    >
      You had typed this, and it was not sent: “<Text>{draft.reason}</Text>”
    </Notice>
  );
}
