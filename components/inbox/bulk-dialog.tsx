import { useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useState } from "react";
import { plural, shorten } from "@/lib/core/text";
import { spellOutHidden } from "@/lib/core/view/hidden-characters";
import type { BulkMove, BulkResult } from "@/lib/core/view/list";
import type { ProposalSummary } from "@/lib/core/view/summary";
import type { ProposalActions } from "../card/actions";
import { statusLabel } from "../card/badges";
import { useWorkspace } from "../shell/workspace-context";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Textarea } from "../ui/field";
import { Form } from "../ui/form";
import { Notice } from "../ui/notice";
import { Panel } from "../ui/panel";
import { Marked } from "../ui/text";
import { useMore } from "../ui/use-more";
import { BULK, whyLeftOut } from "./bulk-moves";
import { groupsOf } from "./use-listing";

interface Props {
  move: BulkMove;
  items: ProposalSummary[];
  bulk: ProposalActions["bulk"];
  onSent(): void;
  onClose(): void;
}

type Line = { proposal: ProposalSummary; note?: string | null };

function Lines({ title, lines }: { title: string; lines: Line[] }) {
  const [shown, more] = useMore(lines, 5, "proposals");
  if (lines.length === 0) return null;
  return (
    <Panel title={title} detail={lines.length.toLocaleString("en")}>
      <ul className="divide-y divide-line">
        {shown.map(({ proposal: { id, title }, note }) => (
          <li key={id} className="wrap-anywhere px-3 py-1.5">
            <span className="line-clamp-2">
              <span className="text-muted tabular-nums">#{id}</span> <Marked>{title}</Marked>
            </span>
            {note && <span className="block text-muted text-xs">{note}</span>}
          </li>
        ))}
      </ul>
      {more}
    </Panel>
  );
}

function Scroller({ children }: { children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a long list must scroll by keyboard
    <div tabIndex={0} className="grid max-h-[45dvh] auto-rows-max grid-cols-1 gap-3 overflow-y-auto">
      {children}
    </div>
  );
}

/** A summary first, and then a result for each. */
export default function BulkDialog({ move, items, bulk, onSent, onClose }: Props) {
  const { slug } = useWorkspace();
  const client = useQueryClient();
  const [results, setResults] = useState<Map<number, BulkResult> | null>(null);
  const { label, done } = BULK[move];
  const lines = items.map((proposal) => ({ proposal, note: whyLeftOut(move, proposal) }));
  const [included, leftOut] = [lines.filter(({ note }) => !note), lines.filter(({ note }) => note)];

  if (results) {
    const outcomes = included.map(({ proposal }) => ({ proposal, ...results.get(proposal.id) }));
    const made = outcomes.flatMap(({ proposal, refusal, status }) =>
      refusal || !status
        ? []
        : {
            proposal,
            note:
              move === "approve" && status === "pending"
                ? "It needs another approval."
                : move === "renew"
                  ? `Now ${statusLabel(status).toLowerCase()}.`
                  : null,
          },
    );
    return (
      <Dialog
        key="results"
        wide
        title={`${done} ${made.length.toLocaleString("en")} of ${items.length.toLocaleString("en")}`}
        onClose={onClose}
      >
        <Button data-autofocus onClick={onClose} className="order-last justify-self-start">
          Done
        </Button>
        <Scroller>
          <Lines
            title="Refused"
            lines={outcomes.flatMap(({ proposal, refusal }) => (refusal ? { proposal, note: refusal } : []))}
          />
          <Lines title="Left out" lines={leftOut} />
          <Lines title={done} lines={made} />
        </Scroller>
      </Dialog>
    );
  }

  function finish(answer: BulkResult[]) {
    setResults(new Map(answer.map((result) => [result.id, result])));
    onSent();
    void client.invalidateQueries({ queryKey: [slug] });
  }

  const running = included.filter(({ proposal }) => proposal.executor === "server").length;
  const revisions = included.map(({ proposal: { id, hash } }) => ({ id, hash }));
  return (
    <Dialog wide title={`${label} ${plural(included.length, "proposal")}?`} onClose={onClose}>
      {included.length === 0 ? (
        <Lines title="Left out" lines={leftOut} />
      ) : (
        <Form
          action={({ reason }) => bulk({ move, items: revisions, reason })}
          submit={`${label} ${included.length.toLocaleString("en")}`}
          tone={move === "reject" || move === "withdraw" ? "danger" : "primary"}
          onDone={finish}
          onCancel={onClose}
        >
          <Scroller>
            <Lines title="Left out" lines={leftOut} />
            {groupsOf(included.map(({ proposal }) => proposal)).map(({ name, items }) => (
              <Lines
                key={name}
                title={shorten(spellOutHidden(name), 100)}
                lines={items.map((proposal) => ({ proposal }))}
              />
            ))}
          </Scroller>
          {move === "approve" && running > 0 && (
            <Notice tone="warn">The server runs {running.toLocaleString("en")} of these once they are approved.</Notice>
          )}
          {move !== "renew" && (
            <Textarea
              name="reason"
              label={move === "reject" ? "Reason" : "Note (optional)"}
              required={move === "reject"}
              rows={1}
              data-autofocus
              hint="Each agent receives this."
            />
          )}
        </Form>
      )}
    </Dialog>
  );
}
