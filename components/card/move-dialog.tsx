import { whyCautious } from "@/lib/core/policy/caution";
import { Dialog } from "../ui/dialog";
import { DraftForm } from "../ui/draft-form";
import { Select, Textarea } from "../ui/field";
import { Notice } from "../ui/notice";
import { Marked } from "../ui/text";
import type { Asked } from "./actions";
import type { Move } from "./moves";

const REACHES_AGENT = "The agent receives this, and it goes in the audit log.";

const PROMPTS: Partial<Record<Move, { label: string; hint: string; required: boolean }>> = {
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

export function MoveDialog({
  card,
  move,
  label,
  news,
  isBlocked,
  send,
  onClose,
}: Asked & { move: Move; label: string }) {
  const prompt = PROMPTS[move];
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
      {news}
      <DraftForm
        draft={`${move} ${card.proposal.id}`}
        isBlocked={isBlocked}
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
        {prompt && <Textarea name="reason" rows={3} {...prompt} />}
      </DraftForm>
    </Dialog>
  );
}
