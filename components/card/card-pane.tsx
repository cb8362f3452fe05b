import { useQueryClient } from "@tanstack/react-query";
import { ChevronLeft } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { JsonDiff } from "../diff/json-diff";
import { RowSelection } from "../diff/row-selection";
import { useWorkspace } from "../shell/workspace-context";
import { Button } from "../ui/button";
import { ErrorNotice, Notice } from "../ui/notice";
import { Loading } from "../ui/page";
import type { OnDone, ProposalActions } from "./actions";
import { CardBody } from "./card-body";
import { DecisionBar } from "./decision-bar";
import { useCard } from "./use-card";

interface Props {
  id: number;
  actions: ProposalActions;
  /** False while the keys for deciding belong to a selection. */
  hasKeys: boolean;
  onDone(message: string): void;
  onMoveOn(): void;
  onBack(): void;
}

/** A card counts as seen once it has been open this long, not when `j` passes over it. */
const SEEN_AFTER = 1_000;

/** The second half of a double tap must land on this card, not approve the next one unseen. */
const DOUBLE_TAP = 250;

export function CardPane({ id, actions, hasKeys, onDone, onMoveOn, onBack }: Props) {
  const { slug } = useWorkspace();
  const client = useQueryClient();
  const { card, presence, newer, error, refetch, accept } = useCard(id);
  const refresh = () => void client.invalidateQueries({ queryKey: [slug] });

  const revision = card?.isUnseen ? card.proposal.revision : undefined;
  // Without it the next comparison starts from an older revision, which is no reason to interrupt anyone.
  const noteSeen = useEffectEvent(() => actions.noteSeen({ id, revision }).catch(() => {}));
  useEffect(() => {
    const timer = revision ? setTimeout(noteSeen, SEEN_AFTER) : undefined;
    return () => clearTimeout(timer);
  }, [revision]);

  // An effect, so that an answer which comes after the reviewer has gone elsewhere moves nothing.
  const [leaveAt, setLeaveAt] = useState(0);
  const leave = useEffectEvent(onMoveOn);
  useEffect(() => {
    const timer = leaveAt ? setTimeout(leave, leaveAt - performance.now()) : undefined;
    return () => clearTimeout(timer);
  }, [leaveAt]);

  const done: OnDone = (message, options) => {
    accept(options.hash);
    refresh();
    onDone(message);
    if (options.moveOn) setLeaveAt(options.startedAt + DOUBLE_TAP);
  };

  const announcement = card && newer && (
    <>
      <Notice
        tone="warn"
        role="alert"
        action={
          <Button size="small" onClick={() => accept(newer.proposal.hash)}>
            Show revision {newer.proposal.revision}
          </Button>
        }
      >
        This proposal has been revised. You are looking at revision {card.proposal.revision}, which can no longer be
        decided.
      </Notice>
      <JsonDiff
        title={`What revision ${newer.proposal.revision} changes`}
        before={card.proposal.envelope}
        after={newer.proposal.envelope}
      />
    </>
  );

  return (
    <RowSelection proposal={card?.proposal} isLocked={Boolean(card?.cannotAct) || !card?.traits.canLeaveOut}>
      <div className="relative flex-1 overflow-y-auto">
        <div className="mx-auto grid max-w-6xl grid-cols-1 gap-3.5 px-4 pt-2 pb-6 md:px-7 md:pt-4">
          <Button tone="quiet" onClick={onBack} className="-ml-3 gap-1 justify-self-start md:hidden">
            <ChevronLeft size={16} /> Inbox
          </Button>
          <ErrorNotice
            error={error}
            action={
              <Button size="small" onClick={() => refetch()}>
                Try again
              </Button>
            }
          />
          {card ? (
            <CardBody
              key={card.proposal.hash}
              card={card}
              presence={presence}
              announcement={announcement}
              actions={actions}
              onChanged={refresh}
            />
          ) : (
            !error && <Loading label="Loading the proposal" />
          )}
        </div>
      </div>
      {card && (
        <DecisionBar
          key={card.proposal.hash}
          card={card}
          isOutdated={newer !== null}
          hasKeys={hasKeys}
          actions={actions}
          onDone={done}
          onRefused={refresh}
        />
      )}
    </RowSelection>
  );
}
