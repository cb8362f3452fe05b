import { useQueryClient } from "@tanstack/react-query";
import { ChevronLeft } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import type { Card } from "@/lib/core/view/card";
import { useAction } from "../data/use-action";
import { RowSelectionContext } from "../diff/row-selection";
import { useWorkspace } from "../shell/workspace-context";
import { Button } from "../ui/button";
import { ErrorNotice } from "../ui/notice";
import { Loading } from "../ui/page";
import type { OnDone, Surroundings } from "./actions";
import { CardBody } from "./card-body";
import { DecisionBar } from "./decision-bar";
import { LeftOutRows } from "./left-out-rows";
import { movesFor } from "./moves";
import { NewRevision } from "./new-revision";
import { useCard } from "./use-card";
import { useMoves } from "./use-moves";
import { useRowChoices } from "./use-row-choices";

/** A card counts as seen once it has been open this long, not when `j` passes over it. */
const SEEN_AFTER = 1_000;

function Scroller({ onBack, children }: { onBack(): void; children: ReactNode }) {
  return (
    <div className="relative flex-1 overflow-y-auto">
      <div className="mx-auto grid max-w-6xl grid-cols-1 gap-3.5 px-4 pt-2 pb-6 md:px-7 md:pt-4">
        <Button tone="quiet" onClick={onBack} className="-ml-3 gap-1 justify-self-start md:hidden">
          <ChevronLeft size={16} /> Inbox
        </Button>
        {children}
      </div>
    </div>
  );
}

export function CardPane({ id, ...inbox }: Surroundings & { id: number }) {
  const { card, latest, error, refetch, ...rest } = useCard(id);
  const retry = (
    <Button size="small" onClick={() => refetch()}>
      Try again
    </Button>
  );
  const problem = error && <ErrorNotice error={error} action={retry} />;
  if (!card || !latest)
    return <Scroller onBack={inbox.onBack}>{problem ?? <Loading label="Loading the proposal" />}</Scroller>;
  return <OpenCard {...rest} card={card} latest={latest} problem={problem} inbox={inbox} />;
}

interface Props extends Pick<ReturnType<typeof useCard>, "presence" | "accept"> {
  card: Card;
  latest: Card;
  problem: ReactNode;
  inbox: Surroundings;
}

function OpenCard({ card, latest, presence, accept, problem, inbox }: Props) {
  const { actions } = inbox;
  const { id, hash } = card.proposal;
  const { slug } = useWorkspace();
  const client = useQueryClient();
  const refresh = () => void client.invalidateQueries({ queryKey: [slug] });
  const choices = useRowChoices(card, latest, actions.chooseRows);

  const revision = card.isUnseen ? card.proposal.revision : undefined;
  // Without it the next comparison starts from an older revision, which is no reason to interrupt anyone.
  const noteSeen = useEffectEvent(() => actions.noteSeen({ id, revision }).catch(() => {}));
  useEffect(() => {
    const timer = revision ? setTimeout(noteSeen, SEEN_AFTER) : undefined;
    return () => clearTimeout(timer);
  }, [revision]);

  // An effect, so that an answer which comes after the reviewer has gone elsewhere moves nothing.
  const [isLeaving, setLeaving] = useState(false);
  const leave = useEffectEvent(() => inbox.isStillOpen() && inbox.onMoveOn());
  useEffect(() => {
    if (isLeaving) leave();
    setLeaving(false);
  }, [isLeaving]);

  const done: OnDone = (message, options) => {
    accept(options.hash);
    refresh();
    inbox.tell(message);
    setLeaving(options.moveOn);
  };
  const moves = useMoves(card, choices.leaveOut, actions, done, refresh);
  const putBack = useAction((names: string[]) => moves.send("put_back", { put_back: names }));
  const canPutBack = card === latest && !card.cannotAct && !card.cannotRevise && movesFor(card).includes("edit");

  return (
    <RowSelectionContext value={choices.selection}>
      <Scroller onBack={inbox.onBack}>
        {problem}
        <CardBody
          key={hash}
          card={card}
          presence={presence}
          announcement={card !== latest && <NewRevision card={card} newer={latest} onShow={accept} />}
          actions={actions}
          onChanged={refresh}
        >
          <ErrorNotice error={putBack.error} />
          <LeftOutRows
            card={card}
            onPutBack={canPutBack ? (names) => putBack.isPending || putBack.mutate(names) : undefined}
          />
        </CardBody>
      </Scroller>
      <DecisionBar key={hash} card={card} latest={latest} moves={moves} choices={choices} inbox={inbox} />
    </RowSelectionContext>
  );
}
