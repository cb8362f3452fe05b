import type { Card } from "@/lib/core/view/card";
import { describeEvent } from "../audit/describe-event";
import { Textarea } from "../ui/field";
import { Form } from "../ui/form";
import { Panel } from "../ui/panel";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import type { ProposalActions } from "./actions";

interface Props {
  card: Card;
  comment: ProposalActions["comment"];
  onCommented(): void;
}

export function Timeline({ card, comment, onCommented }: Props) {
  return (
    <Panel title="Timeline">
      <ol className="grid grid-cols-1 gap-2 px-3 py-2.5">
        {card.timeline.map((event) => {
          const { who, what, where, words } = describeEvent(event);
          return (
            <li key={event.seq}>
              <p className="flex items-baseline justify-between gap-4">
                <span className="wrap-anywhere">
                  <span className="font-medium">{who}</span> {what} <span className="text-muted">{where}</span>
                </span>
                <span className="text-muted text-xs">
                  <Time at={event.at} as="ago" />
                </span>
              </p>
              {words && (
                <p className="mt-1 border-line-strong border-l-2 pl-2.5 text-muted">
                  <Text limit={2_000}>{words}</Text>
                </p>
              )}
            </li>
          );
        })}
      </ol>
      {!card.cannotAct && (
        <Form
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
        </Form>
      )}
    </Panel>
  );
}
