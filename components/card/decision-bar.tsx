import { clsx } from "clsx";
import { MessageSquareText } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { whyCautious } from "@/lib/core/policy/caution";
import type { Card } from "@/lib/core/view/card";
import { useAction } from "../data/use-action";
import { useEditDraft } from "../edit/use-edit-draft";
import { useCommands } from "../shell/commands";
import { useSeen } from "../shell/use-seen";
import { Button } from "../ui/button";
import { ErrorNotice, Notice } from "../ui/notice";
import type { Surroundings } from "./actions";
import { AskForMove } from "./ask-for-move";
import type { Move } from "./moves";
import { movesFor, whyNotMove } from "./moves";
import type { Moves } from "./use-moves";
import type { RowChoices } from "./use-row-choices";

interface Props {
  card: Card;
  /** The same as `card`, unless there is a newer revision. */
  latest: Card;
  moves: Moves;
  choices: RowChoices;
  inbox: Surroundings;
}

const LOOKS: Partial<Record<Move, Pick<ComponentProps<typeof Button>, "tone" | "shortcut">>> = {
  approve: { tone: "primary", shortcut: "a" },
  edit: { shortcut: "e" },
  request_changes: { shortcut: "c" },
  reject: { tone: "danger", shortcut: "r" },
  renew: { tone: "primary" },
  withdraw: { tone: "danger" },
  resolve: { tone: "primary" },
  done: { tone: "primary" },
  execute: { tone: "primary" },
};

/** These can be made with one press. The others name the proposal in a dialog, and wait there. */
const DIRECT: Move[] = ["approve", "renew"];

export function DecisionBar({ card, latest, moves: { labelOf, send }, choices, inbox }: Props) {
  const { id, status } = card.proposal;
  const [asking, setAsking] = useState<Move | null>(null);
  const direct = useAction((move: Move) => send(move));
  const { isSeen, wasSeenWhenPressed } = useSeen(`${status} ${choices.surprises}`);
  const { draft: unsavedEdit } = useEditDraft(id);

  const moves = movesFor(card);
  function whyNot(move: Move): string | null {
    if (card.cannotAct) return card.cannotAct;
    if (card !== latest) return "Show the new revision to decide on it.";
    if (move === "approve" && choices.hasFailed) return "Check which rows are ticked before you approve.";
    return whyNotMove(move, card, choices.leaveOut.length);
  }

  function start(move: Move, { asks = !DIRECT.includes(move) } = {}) {
    if (asking || direct.isPending || !inbox.isStillOpen()) return;
    if (DIRECT.includes(move) && !wasSeenWhenPressed())
      inbox.tell(`#${id} had only just appeared, so it is not decided.`);
    else if (asks || (move === "approve" && whyCautious(card.proposal))) setAsking(move);
    else direct.mutate(move);
  }

  const keyFor = (move: Move) => (inbox.hasKeys ? LOOKS[move]?.shortcut : undefined);
  useCommands(
    moves
      .filter((move) => !whyNot(move))
      .map((move) => ({ label: `${labelOf(move)} #${id}`, key: keyFor(move), run: () => start(move) }))
      .reverse(),
  );

  const explanation =
    moves.map(whyNot).find(Boolean) ??
    (unsavedEdit && moves.includes("edit") && "You have an edit that is not saved. Approving leaves it out.");
  const firstDanger = moves.find((move) => LOOKS[move]?.tone === "danger");
  return (
    <>
      {(moves.length > 0 || direct.error) && (
        <div className="grid shrink-0 grid-cols-1 gap-2 border-line border-t bg-surface px-4 py-3 md:px-7">
          <ErrorNotice error={direct.error} />
          {choices.hasFailed && (
            <Notice
              tone="bad"
              role="alert"
              action={
                <Button size="small" onClick={choices.forgetFailure}>
                  I have checked
                </Button>
              }
            >
              A row that you ticked or unticked could not be saved, and has gone back.
            </Notice>
          )}
          {explanation && <p className="text-muted">{explanation}</p>}
          <div className="flex flex-wrap gap-2">
            {moves.map((move) => {
              const state = { disabled: Boolean(whyNot(move)), "aria-disabled": DIRECT.includes(move) && !isSeen };
              return (
                <span
                  key={move}
                  className={clsx(
                    "flex gap-px max-md:flex-1",
                    move === "approve" && "max-md:order-last max-md:basis-full",
                    move === firstDanger && "md:ml-auto",
                  )}
                >
                  <Button
                    {...state}
                    tone={move === "renew" && moves.includes("approve") ? "plain" : LOOKS[move]?.tone}
                    shortcut={keyFor(move)}
                    onClick={() => start(move)}
                    className={clsx("flex-1", move === "approve" && "rounded-r-none")}
                  >
                    {labelOf(move)}
                  </Button>
                  {move === "approve" && (
                    <Button
                      {...state}
                      tone="primary"
                      aria-label="Approve with a note"
                      title="Approve with a note"
                      onClick={() => start(move, { asks: true })}
                      className="rounded-l-none px-2.5!"
                    >
                      <MessageSquareText size={15} />
                    </Button>
                  )}
                </span>
              );
            })}
          </div>
        </div>
      )}
      {asking && (
        <AskForMove
          move={asking}
          card={card}
          latest={latest}
          rowChanges={choices.surprises}
          label={labelOf(asking)}
          whyNot={moves.includes(asking) ? whyNot(asking) : "This can no longer be done."}
          send={send}
          onClose={() => setAsking(null)}
        />
      )}
    </>
  );
}
