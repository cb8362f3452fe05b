import { useRouter } from "next/navigation";
import type { ActionResult } from "@/lib/core/action-result";
import { plural } from "@/lib/core/text";
import type { Card } from "@/lib/core/view/card";
import { useRowSelection } from "../diff/row-selection";
import { useWorkspace } from "../shell/workspace-context";
import type { OnDone, ProposalActions, Saved } from "./actions";
import type { Move } from "./moves";

const WORDS: Record<Move, [label: string, done: string]> = {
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
export function useMoves({ proposal, traits }: Card, actions: ProposalActions, onDone: OnDone, onRefused: () => void) {
  const { id, hash, executor, commit, changes, policy_decision: policy } = proposal;
  const { slug } = useWorkspace();
  const router = useRouter();
  const leftOut = [...(useRowSelection()?.leftOut ?? [])];
  const isServerSide = executor === "server";

  function labelOf(move: Move): string {
    if (move === "renew" && proposal.changes_source === "target") {
      return (proposal.status === "stale" && traits.reads?.again) || "Restage";
    }
    if (move !== "approve" || !isServerSide) return WORDS[move][0];
    const isLast = policy.quorums.every(({ given, required }) => required - (leftOut.length > 0 ? 0 : given) <= 1);
    return `Approve${leftOut.length > 0 ? ` ${plural(changes.length - leftOut.length, "row")}` : ""}${isLast && commit === "auto" ? ` and ${traits.verb}` : ""}`;
  }

  /** Every move that rests on what the card shows carries the hash of the revision on screen. */
  function call(move: Move, fields: Fields): Promise<ActionResult<Saved>> {
    if (move === "undo") return actions.undo({ ...fields, id });
    const seen = { ...fields, id, hash };
    if (move === "done") return actions.resolve({ ...seen, outcome: "succeeded", reason: fields.reason || "Done." });
    if (move === "resolve" || move === "withdraw" || move === "execute") return actions[move](seen);
    if (move === "edit" || move === "renew") return actions.revise(seen);
    if (move === "approve" && leftOut.length > 0) return actions.revise({ ...seen, leave_out: leftOut, approve: true });
    return actions.decide({ ...seen, verdict: move });
  }

  async function send(move: Move, fields: Fields = {}): Promise<ActionResult<Saved>> {
    const startedAt = performance.now();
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
      startedAt,
    });
    if (move === "undo") router.push(`/w/${slug}/proposals/${result.value.id}`);
    return result;
  }

  return { labelOf, send, isEmpty: leftOut.length > 0 && leftOut.length === changes.length };
}
