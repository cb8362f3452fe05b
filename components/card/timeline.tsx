import type { Card } from "@/lib/core/view/card";
import { EventList } from "../audit/event-list";
import { DraftForm } from "../ui/draft-form";
import { Textarea } from "../ui/field";
import { Panel } from "../ui/panel";
import type { ProposalActions } from "./actions";

interface Props {
  card: Card;
  comment: ProposalActions["comment"];
  onCommented(): void;
}

export function Timeline({ card, comment, onCommented }: Props) {
  return (
    <Panel title="Timeline">
      <EventList events={card.timeline} />
      {!card.cannotAct && (
        <DraftForm
          draft={`comment ${card.proposal.id}`}
          action={(fields) => comment({ ...fields, id: card.proposal.id })}
          submit="Comment"
          tone="plain"
          onDone={onCommented}
          className="items-start gap-2! border-line border-t p-3 md:grid-cols-[1fr_auto]"
        >
          <Textarea
            label={<span className="sr-only">Your comment</span>}
            name="text"
            rows={1}
            required
            placeholder="Ask the agent a question, or leave a note"
            className="gap-0!"
          />
        </DraftForm>
      )}
    </Panel>
  );
}
