import { clsx } from "clsx";
import { MessageSquareText } from "lucide-react";
import { type ComponentProps, lazy, Suspense, useState } from "react";
import type { ActionResult } from "@/lib/core/action-result";
import type { Card } from "@/lib/core/view/card";
import { useAction } from "../data/use-action";
import { useShortcut } from "../shell/use-shortcut";
import { Button } from "../ui/button";
import { ErrorNotice } from "../ui/notice";
import type { OnDone, ProposalActions, Saved } from "./actions";
import { MoveDialog } from "./move-dialog";
import { type Move, movesFor, whyConfirm } from "./moves";

const EditDialog = lazy(() => import("../edit/edit-dialog"));

interface Props {
  card: Card;
  /** A newer revision exists than the one on screen. */
  isOutdated: boolean;
  actions: ProposalActions;
  onDone: OnDone;
  onRefused(): void;
}

const BUTTONS: Record<
  Move,
  { label: string; done: string } & Pick<ComponentProps<typeof Button>, "tone" | "shortcut">
> = {
  approve: { label: "Approve", done: "Approved", tone: "primary", shortcut: "a" },
  edit: { label: "Edit", done: "Saved a new revision of", shortcut: "e" },
  request_changes: { label: "Request changes", done: "Asked for changes to", shortcut: "c" },
  revoke: { label: "Revoke approval", done: "Revoked the approval of" },
  reject: { label: "Reject", done: "Rejected", tone: "danger", shortcut: "r" },
  renew: { label: "Renew", done: "Renewed", tone: "primary" },
  withdraw: { label: "Withdraw", done: "Withdrew", tone: "danger" },
  resolve: { label: "Resolve", done: "Resolved", tone: "primary" },
};

export function DecisionBar({ card, isOutdated, actions, onDone, onRefused }: Props) {
  const { id, hash } = card.proposal;
  const [asking, setAsking] = useState<Move | null>(null);
  const moves = movesFor(card);

  /** Every move carries the hash of the revision on screen. */
  async function send(move: Move, fields: Record<string, unknown> = {}): Promise<ActionResult<Saved>> {
    const result = await (move === "resolve" || move === "withdraw"
      ? actions[move]({ ...fields, id })
      : move === "edit" || move === "renew"
        ? actions.revise({ ...fields, id, hash })
        : actions.decide({ ...fields, id, hash, verdict: move }));
    if (!result.ok) {
      onRefused();
      return result;
    }
    const { status, notApproved } = result.value;
    const awaitsOthers = move === "approve" && status === "pending";
    const message = awaitsOthers ? `Added your approval to #${id}. It needs another.` : `${BUTTONS[move].done} #${id}.`;
    setAsking(null);
    onDone([message, notApproved, move === "edit" && status === "approved" && "Approved."].filter(Boolean).join(" "), {
      moveOn: awaitsOthers || (card.proposal.status === "pending" && status !== "pending"),
      hash: result.value.hash,
    });
    return result;
  }
  const direct = useAction((move: Move) => send(move));

  const blocked = card.cannotAct ?? (isOutdated ? "Show the new revision to decide on it." : null);
  const whyNot = (move: Move) => blocked ?? (move === "approve" ? card.cannotApprove : null);
  function start(move: Move) {
    if (!moves.includes(move) || whyNot(move) || direct.isPending) return;
    if (move === "renew" || (move === "approve" && !whyConfirm(card))) direct.mutate(move);
    else setAsking(move);
  }
  useShortcut("a", () => start("approve"));
  useShortcut("e", () => start("edit"));
  useShortcut("c", () => start("request_changes"));
  useShortcut("r", () => start("reject"));

  const explanation = moves.map(whyNot).find(Boolean);
  const close = () => setAsking(null);
  return (
    <>
      {(moves.length > 0 || direct.error) && (
        <div className="grid shrink-0 grid-cols-1 gap-2 border-line border-t bg-surface px-4 py-3 md:px-7">
          <ErrorNotice error={direct.error} />
          {explanation && <p className="text-muted">{explanation}</p>}
          <div className="flex flex-wrap gap-2">
            {moves.map((move) => {
              const { label, tone, shortcut } = BUTTONS[move];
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
                    {label}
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
      {asking === "edit" && (
        <Suspense>
          <EditDialog card={card} save={(fields) => send("edit", fields)} onClose={close} />
        </Suspense>
      )}
      {asking && asking !== "edit" && asking !== "renew" && (
        <MoveDialog
          card={card}
          move={asking}
          label={BUTTONS[asking].label}
          send={(fields) => send(asking, fields)}
          onClose={close}
        />
      )}
    </>
  );
}
