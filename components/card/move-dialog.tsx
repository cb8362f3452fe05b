import type { FormAction } from "@/lib/core/action-result";
import { whyCautious } from "@/lib/core/policy/caution";
import type { Card } from "@/lib/core/view/card";
import { Dialog } from "../ui/dialog";
import { Select, Textarea } from "../ui/field";
import { Form } from "../ui/form";
import { Notice } from "../ui/notice";
import { Marked } from "../ui/text";
import type { Saved } from "./actions";
import type { Move } from "./moves";

type AskedMove = Exclude<Move, "edit" | "renew" | "execute">;

const REACHES_AGENT = "The agent receives this, and it goes in the audit log.";

const PROMPTS: Record<AskedMove, { label: string; hint: string; required: boolean }> = {
  approve: { label: "Note (optional)", hint: REACHES_AGENT, required: false },
  reject: { label: "Reason", hint: REACHES_AGENT, required: true },
  request_changes: { label: "What should change?", hint: REACHES_AGENT, required: true },
  revoke: { label: "Reason (optional)", hint: "The proposal goes back to waiting.", required: false },
  withdraw: { label: "Reason (optional)", hint: "This closes the proposal for good.", required: false },
  undo: {
    label: "Reason (optional)",
    hint: "This proposes the inverse change, which is reviewed like any other.",
    required: false,
  },
  done: { label: "Note (optional)", hint: "Such as a link to the change. It goes in the audit log.", required: false },
  resolve: { label: "How do you know?", hint: "This goes in the audit log.", required: true },
};

interface Props {
  card: Card;
  move: AskedMove;
  label: string;
  send: FormAction<Saved>;
  onClose(): void;
}

export function MoveDialog({ card, move, label, send, onClose }: Props) {
  const warning = move === "approve" && whyCautious(card.proposal);
  return (
    <Dialog
      title={
        <>
          {label}: <Marked>{card.proposal.title}</Marked>
        </>
      }
      onClose={onClose}
    >
      {warning && <Notice tone="warn">{warning}</Notice>}
      <Form
        action={send}
        submit={label}
        tone={move === "reject" || move === "withdraw" ? "danger" : "primary"}
        onCancel={onClose}
      >
        {move === "resolve" && (
          <Select label="What happened?" name="outcome" required defaultValue="">
            <option value="" disabled>
              Choose
            </option>
            <option value="succeeded">It ran</option>
            <option value="failed">It did not run, or had no effect</option>
          </Select>
        )}
        <Textarea name="reason" rows={3} {...PROMPTS[move]} />
      </Form>
    </Dialog>
  );
}
