import { useRouter } from "next/navigation";
import type { ActionResult } from "@/lib/core/action-result";
import { plural } from "@/lib/core/text";
import type { Card } from "@/lib/core/view/card";
import { useWorkspace } from "../shell/workspace-context";
import type { OnDone, ProposalActions, Saved } from "./actions";
import type { Move } from "./moves";

const WORDS: Record<Move, [label: string, done: string]> = {
  put_back: ["Put back", "Put rows back into"],
  approve: ["Approve", "Approved"],
  edit: ["Edit", "Saved a new revision of"],
  request_changes: ["Request changes", "Asked for changes to"],
  revoke: ["Revoke approval", "Revoked the approval of"],
  reject: ["Reject", "Rejected"],
  renew: ["Renew", "Made a fresh revision of"],
  withdraw: ["Withdraw", "Withdrew"],
  resolve: ["Resolve", "Resolved"],
  execute: ["Run now", "Ran"],
  done: ["Mark done", "Marked as done"],
  undo: ["Undo", "Proposed to undo"],
};

type Fields = Record<string, unknown>;

/** What each move on a card is called, and how it reaches the server. */
export function useMoves(
  { proposal, traits }: Card,
  leaveOut: number[],
  actions: ProposalActions,
  onDone: OnDone,
  onRefused: () => void,
) {
  const { id, hash, executor, commit, changes, policy_decision: policy } = proposal;
  const { slug } = useWorkspace();
  const router = useRouter();

  const isServerSide = executor === "server";

  function labelOf(move: Move): string {
    if (move === "renew" && proposal.changes_source === "target") {
      return (proposal.status === "stale" && traits.reads?.again) || "Restage";
    }
    if (move !== "approve" || !isServerSide) return WORDS[move][0];
    const isPartial = leaveOut.length > 0;
    // Leaving rows out makes a revision, which starts with no approvals.
    const isLast = policy.quorums.every(({ given, required }) => required - (isPartial ? 0 : given) <= 1);
    const rows = isPartial ? ` ${plural(changes.length - leaveOut.length, "row")}` : "";
    return `Approve${rows}${isLast && commit === "auto" ? ` and ${traits.verb}` : ""}`;
  }

  /** Every move that rests on what the card shows names the revision, status and rows that are on screen. */
  function call(move: Move, fields: Fields): Promise<ActionResult<Saved>> {
    if (move === "undo") return actions.undo({ ...fields, id });
    const revision = { ...fields, id, hash };
    if (move === "done")
      return actions.resolve({ ...revision, outcome: "succeeded", reason: fields.reason || "Done." });
    if (move === "resolve" || move === "execute") return actions[move](revision);
    const seen = { ...revision, if_status: proposal.status };
    if (move === "withdraw") return actions.withdraw(seen);
    if (move === "edit" || move === "renew" || move === "put_back") return actions.revise(seen);
    return actions.decide({ ...seen, verdict: move, ...(move === "approve" && { leave_out: leaveOut }) });
  }

  async function send(move: Move, fields: Fields = {}): Promise<ActionResult<Saved>> {
    const result = await call(move, fields);
    if (!result.ok) {
      onRefused();
      return result;
    }
    const { status, notApproved } = result.value;
    const isApproval = (move === "approve" || fields.approve === true) && !notApproved;
    const awaitsOthers = isApproval && status === "pending";
    const done = notApproved
      ? WORDS.edit[1]
      : isApproval
        ? WORDS.approve[1]
        : status === "failed" && move === "execute"
          ? "Could not run"
          : WORDS[move][1];
    // After an approval that runs, the card stays, so that the reviewer sees how it ended.
    const isRunning = isServerSide && commit === "auto" && status === "approved";
    onDone(awaitsOthers ? `Added your approval to #${id}. It needs another.` : `${done} #${id}. ${notApproved ?? ""}`, {
      moveOn: !isRunning && (awaitsOthers || (proposal.status === "pending" && status !== "pending")),
      hash: result.value.hash,
    });
    if (move === "undo") router.push(`/w/${slug}/proposals/${result.value.id}`);
    return result;
  }

  return { labelOf, send };
}

export type Moves = ReturnType<typeof useMoves>;
