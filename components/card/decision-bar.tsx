import { clsx } from "clsx";
import { MessageSquareText } from "lucide-react";
import { type ComponentProps, lazy, Suspense, useState } from "react";
import { whyCautious } from "@/lib/core/policy/caution";
import type { Card } from "@/lib/core/view/card";
import { useAction } from "../data/use-action";
import { useCommands } from "../shell/commands";
import { Button } from "../ui/button";
import { ErrorNotice } from "../ui/notice";
import type { OnDone, ProposalActions } from "./actions";
import { ExecuteDialog } from "./execute-dialog";
import { MoveDialog } from "./move-dialog";
import { type Move, movesFor } from "./moves";
import { useMoves } from "./use-moves";

const EditDialog = lazy(() => import("../edit/edit-dialog"));

interface Props {
  card: Card;
  /** A newer revision exists than the one on screen. */
  isOutdated: boolean;
  hasKeys: boolean;
  actions: ProposalActions;
  onDone: OnDone;
  onRefused(): void;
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

export function DecisionBar({ card, isOutdated, hasKeys, actions, onDone, onRefused }: Props) {
  const [asking, setAsking] = useState<Move | null>(null);
  const moves = movesFor(card);
  const close = () => setAsking(null);
  const done: OnDone = (...outcome) => {
    close();
    onDone(...outcome);
  };
  const { labelOf, send, isEmpty } = useMoves(card, actions, done, onRefused);
  const direct = useAction((move: Move) => send(move));

  const blocked = card.cannotAct ?? (isOutdated ? "Show the new revision to decide on it." : null);
  const whyNot = (move: Move) =>
    blocked ??
    (move === "approve"
      ? isEmpty
        ? "No row is selected. Tick one, or reject the proposal."
        : card.cannotApprove
      : null);
  function start(move: Move) {
    if (!moves.includes(move) || whyNot(move) || direct.isPending) return;
    if (move === "renew" || (move === "approve" && !whyCautious(card.proposal))) direct.mutate(move);
    else setAsking(move);
  }
  const keyFor = (move: Move) => (hasKeys ? LOOKS[move]?.shortcut : undefined);
  useCommands(
    moves
      .filter((move) => !whyNot(move))
      .map((move) => ({ label: `${labelOf(move)} #${card.proposal.id}`, key: keyFor(move), run: () => start(move) }))
      .reverse(),
  );

  const explanation = moves.map(whyNot).find(Boolean);
  return (
    <>
      {(moves.length > 0 || direct.error) && (
        <div className="grid shrink-0 grid-cols-1 gap-2 border-line border-t bg-surface px-4 py-3 md:px-7">
          <ErrorNotice error={direct.error} />
          {explanation && <p className="text-muted">{explanation}</p>}
          <div className="flex flex-wrap gap-2">
            {moves.map((move) => {
              const [tone, shortcut] = [LOOKS[move]?.tone, keyFor(move)];
              const disabled = Boolean(whyNot(move));
              return (
                <span
                  key={move}
                  className={clsx(
                    "flex gap-px max-md:flex-1",
                    move === "approve" && "max-md:order-last max-md:basis-full",
                    tone === "danger" && "md:ml-auto",
                  )}
                >
                  <Button
                    {...{ tone, shortcut, disabled }}
                    // The second click of a double click would land on the next proposal.
                    onClick={(event) => event.detail < 2 && start(move)}
                    className={clsx("flex-1", move === "approve" && "rounded-r-none")}
                  >
                    {labelOf(move)}
                  </Button>
                  {move === "approve" && (
                    <Button
                      tone="primary"
                      disabled={disabled}
                      aria-label="Approve with a note"
                      title="Approve with a note"
                      onClick={() => setAsking(move)}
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
      {asking === "execute" && (
        <ExecuteDialog
          lateArguments={card.proposal.follows?.as === "undo" ? {} : (card.proposal.late_args ?? {})}
          execute={(fields) => send("execute", fields)}
          onClose={close}
        />
      )}
      {asking === "edit" && (
        <Suspense>
          <EditDialog card={card} save={(fields) => send("edit", fields)} onClose={close} />
        </Suspense>
      )}
      {asking && asking !== "edit" && asking !== "renew" && asking !== "execute" && (
        <MoveDialog
          card={card}
          move={asking}
          label={labelOf(asking)}
          send={(fields) => send(asking, fields)}
          onClose={close}
        />
      )}
    </>
  );
}
