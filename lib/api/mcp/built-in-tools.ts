import { z } from "zod";
import { planSchema } from "../../core/envelope/plan";
import { envelopeSchema } from "../../core/envelope/schema";
import { closedObject, jsonObject, numberBetween, optional, parseInput, revisionHash, text } from "../../core/fields";
import { fileEdit } from "../../core/files/edits";
import { listInput, listProposals } from "../../inbox/list";
import { claimInput, claimProposal } from "../../proposals/claim";
import { commentInput, commentOnProposal } from "../../proposals/comment";
import { decideProposal, decisionInput } from "../../proposals/decide";
import { executionInput } from "../../proposals/execute";
import { proposeFileEdit } from "../../proposals/files";
import { submitPlan } from "../../proposals/plans";
import { reportResult, resultInput } from "../../proposals/report";
import { reviseProposal } from "../../proposals/revise";
import { waitForProposal } from "../../proposals/wait";
import { withdrawalInput, withdrawProposal } from "../../proposals/withdraw";
import type { BUILT_IN_TOOLS } from "../../settings/tool-names";
import { fileInput, fileListInput, getFile, listFiles } from "../../workspace/files/read";
import { shapeOf } from "../json-schema";
import { executeUnlessCompleted } from "./capability-tools";
import { createProposal } from "./create-proposal";
import type { Tool } from "./tool";
import { onProposal, shown } from "./tool";

/** Under the minute after which MCP clients give up on a call. */
const LONGEST_WAIT = 50;

const waitUpToLimit: typeof waitForProposal = (store, actor, reference, input, signal) => {
  const { wait = 0 } = parseInput(closedObject({ wait: optional(numberBetween(0, Number.MAX_SAFE_INTEGER)) }), input);
  return waitForProposal(store, actor, reference, { wait: Math.min(wait, LONGEST_WAIT) }, signal);
};

const { target_system: target, action, callback_url: _callback, ...details } = shapeOf(envelopeSchema);
const { summary, reason, idempotency_key } = details;

export const TOOLS: Record<(typeof BUILT_IN_TOOLS)[number], Tool> = {
  create_proposal: {
    description:
      "Ask for approval to do something. Nothing happens until it is approved: follow `next` in the answer. " +
      "Give either target_system and action, or proposal_type (a capability's name) with its arguments in metadata.",
    needs: "proposeActions",
    input: {
      ...(target && action && { target_system: z.optional(target), action: z.optional(action) }),
      ...details,
      title: optional(text),
      reasoning: optional(text),
      proposal_type: optional(text),
      metadata: optional(jsonObject).describe(
        "With proposal_type: its arguments, and evidence_links (a list of URLs). With target_proposal_id, it proposes to withdraw that proposal instead.",
      ),
    },
    run: (call, args) => shown(call, createProposal(call, args)),
  },
  get_proposal: {
    description:
      "Read a proposal. With wait, the answer is held until there is something for you to do, or that many seconds have passed.",
    needs: "read",
    isReadOnly: true,
    ...onProposal({ wait: optional(numberBetween(0, LONGEST_WAIT)) }, waitUpToLimit),
  },
  list_proposals: {
    description: "List the proposals that you may see, newest first. status takes several, with commas.",
    needs: "read",
    isReadOnly: true,
    input: shapeOf(listInput),
    run: async ({ store, agent }, args) => JSON.stringify(await listProposals(store, agent, args)),
  },
  revise_proposal: {
    description:
      "Replace your proposal's whole envelope, as when a reviewer asks for changes. With no envelope, it is staged again from current data.",
    needs: "revise",
    ...onProposal({ hash: revisionHash, envelope: optional(jsonObject) }, reviseProposal),
  },
  withdraw_proposal: {
    description: "Withdraw a proposal of your own that is no longer needed.",
    needs: "withdraw",
    ...onProposal(shapeOf(withdrawalInput), withdrawProposal),
  },
  comment_on_proposal: {
    description: "Add a comment to a proposal's timeline, as when a reviewer has asked a question there.",
    needs: "comment",
    ...onProposal(shapeOf(commentInput), commentOnProposal),
  },
  execute_proposal: {
    description:
      "Have the server carry out an approved proposal whose executor is server. It runs at most once, and execution.result says what happened.",
    needs: "execute",
    ...onProposal(shapeOf(executionInput), executeUnlessCompleted),
  },
  claim_proposal: {
    description:
      "Claim an approved proposal whose executor is agent, before you carry it out. Make up a claim_id, and attest each re-check that the executor answers.",
    needs: "execute",
    ...onProposal(shapeOf(claimInput), claimProposal),
  },
  report_result: {
    description:
      "Report how a claimed proposal went. Say failed only if it had no effect, and unknown if you cannot tell.",
    needs: "execute",
    ...onProposal(shapeOf(resultInput), reportResult),
  },
  decide_proposal: {
    description:
      "Decide another agent's proposal, where a rule names you among its approvers. hash is that of the revision that you read.",
    needs: "decide",
    ...onProposal(shapeOf(decisionInput), decideProposal),
  },
  submit_plan: {
    description: "Hand in a plan for people to review. It changes nothing.",
    needs: "proposeActions",
    input: shapeOf(planSchema),
    run: (call, args) => shown(call, submitPlan(call.store, call.agent, args)),
  },
  list_files: {
    description: "List the workspace's files, or what is directly in one folder.",
    needs: "readFiles",
    isReadOnly: true,
    input: shapeOf(fileListInput),
    run: async ({ store, agent }, args) => JSON.stringify(await listFiles(store, agent, args)),
  },
  read_file: {
    description: "Read a file of the workspace, with its version.",
    needs: "readFiles",
    isReadOnly: true,
    input: shapeOf(fileInput),
    run: async ({ store, agent }, args) => JSON.stringify(await getFile(store, agent, args)),
  },
  propose_file_change: {
    description:
      "Propose a file's whole new text, or null to delete it. base_version is the version that you read; leave it out to create the file.",
    needs: "proposeFiles",
    input: { ...shapeOf(fileEdit), ...(summary && reason && idempotency_key && { summary, reason, idempotency_key }) },
    run: (call, { path = null, ...edit }) => shown(call, proposeFileEdit(call.store, call.agent, path, edit)),
  },
};
