import { lazy, Suspense, useState } from "react";
import type { Card } from "@/lib/core/view/card";
import { EventList } from "../audit/event-list";
import { Button } from "../ui/button";
import { Notice } from "../ui/notice";
import { Panel } from "../ui/panel";
import type { Asked } from "./actions";
import { statusLabel } from "./badges";
import { ExecuteDialog } from "./execute-dialog";
import { MoveDialog } from "./move-dialog";
import type { Move } from "./moves";
import type { Moves } from "./use-moves";

const EditDialog = lazy(() => import("../edit/edit-dialog"));

interface Props extends Pick<Asked, "card" | "onClose"> {
  move: Move;
  latest: Card;
  /** Goes up when this person changes which rows are ticked, in another place. */
  rowChanges: number;
  label: string;
  whyNot: string | null;
  send: Moves["send"];
}

/** A move's dialog covers the card. So it shows what happens meanwhile, and stops if what it would act on changes. */
export function AskForMove({ move, card, latest, rowChanges, label, whyNot, send, onClose }: Props) {
  const { status } = latest.proposal;
  const [openedAt] = useState(latest.timeline.at(-1)?.seq ?? 0);
  const [known, setKnown] = useState({ status, rowChanges });
  const events = latest.timeline.filter(({ seq }) => seq > openedAt);
  const obstacles = [
    status !== known.status && `Its status is now ${statusLabel(status).toLowerCase()}.`,
    move === "approve" && rowChanges !== known.rowChanges && "You have ticked other rows since, in another place.",
    whyNot,
  ].filter(Boolean);
  const isBlocked = obstacles.length > 0;

  const goOn = !whyNot && (
    <Button size="small" onClick={() => setKnown({ status, rowChanges })}>
      Go on anyway
    </Button>
  );
  const news = (
    <>
      {events.length > 0 && (
        <Panel title="Since you opened this">
          <EventList events={events} />
        </Panel>
      )}
      {isBlocked && (
        <Notice tone="warn" role="alert" action={goOn}>
          {card === latest
            ? obstacles.join(" ")
            : "This proposal has been revised. Close this to see how: what you typed is kept."}
        </Notice>
      )}
    </>
  );

  async function sendAndClose(fields: Record<string, unknown>) {
    const result = await send(move, fields);
    if (result.ok) onClose();
    return result;
  }
  const asked: Asked = { card, news, isBlocked, send: sendAndClose, onClose };

  if (move === "execute") return <ExecuteDialog {...asked} />;
  if (move !== "edit") return <MoveDialog {...asked} move={move} label={label} />;
  return (
    <Suspense>
      <EditDialog {...asked} />
    </Suspense>
  );
}
