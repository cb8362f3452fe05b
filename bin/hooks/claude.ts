import { Countersign, type Proposal } from "@/lib/client";
import { abandon, awaitClearance } from "@/lib/client/clearance";
import { parseExact, stringifyExact } from "@/lib/client/exact-json";
import { Refusal } from "@/lib/core/refusal";
import type { ToolUse } from "./claude-tools";
import { describeToolUse, FILE_UNCHANGED, isFileTool } from "./claude-tools";

/** Longer than the longest shell command that Claude Code waits for. */
const LEASE_SECONDS = 15 * 60;

/** Read by hand, since loading a schema library would double the time that the hook adds to every tool call. */
function readCall(text: string) {
  const {
    hook_event_name: event,
    tool_name: tool,
    tool_input: input,
    tool_use_id: use,
    session_id: session,
    cwd,
    error,
  } = Object(parseExact(text));
  if (
    ![event, tool, use, session, cwd].every((field) => typeof field === "string") ||
    typeof input !== "object" ||
    !input
  ) {
    throw new Refusal("invalid", "This is not the input of a Claude Code tool hook.");
  }
  const call: ToolUse = { tool, input, cwd };
  return { ...call, event: String(event), session: String(session), key: `claude-code ${session} ${use}`, error };
}

/** Answers with what the hook prints. Whatever it throws blocks the tool, and goes to the model as the reason. */
export async function handleClaudeHook(text: string, signal: AbortSignal): Promise<string | undefined> {
  const call = readCall(text);
  const client = new Countersign({ retries: 3 });
  if (call.event === "PreToolUse") return askFirst(client, call, signal);
  if (!call.event.startsWith("PostToolUse")) throw new Refusal("invalid", `This hook does not handle ${call.event}.`);

  const [proposal] = (await client.list({ idempotency_key: call.key }, { signal })).items;
  // A failed edit has changed nothing, but a failed command may have done much.
  const outcome = call.event === "PostToolUse" ? "succeeded" : isFileTool(call.tool) ? "failed" : "unknown";
  if (proposal)
    await client.report(
      proposal,
      { claim_id: call.key, outcome, result: call.error && { error: call.error } },
      { signal },
    );
  return undefined;
}

async function askFirst(client: Countersign, call: ReturnType<typeof readCall>, signal: AbortSignal): Promise<string> {
  const { details, isUnchanged } = describeToolUse(call);
  const submitted = await client.propose(
    {
      ...details,
      target_system: { name: "claude-code", operation: call.tool },
      action: call.input,
      idempotency_key: call.key,
      metadata: { cwd: call.cwd, session_id: call.session },
    },
    { signal },
  );

  const recheck = (condition: string) => (condition === FILE_UNCHANGED ? isUnchanged() : undefined);
  const clearance = await awaitClearance(client, submitted, {
    operation: call.tool,
    claimId: call.key,
    leaseSeconds: LEASE_SECONDS,
    signal,
    recheck,
  }).catch(async (error) => {
    await client.withdraw(submitted, "Claude Code stopped waiting.").catch(() => {});
    throw error;
  });
  if (clearance.is === "refused") await abandon(client, clearance.proposal);
  if (clearance.is !== "claimed")
    throw new Refusal("not_approved", clearance.is === "refused" ? clearance.text : "This call has already run.");
  return stringifyExact({ hookSpecificOutput: allowing(clearance.proposal) });
}

function allowing({ id, revision, envelope, decision }: Proposal) {
  // Whoever made the revision, it is what was approved, so it is what runs.
  const isRevised = revision > 1;
  const notes = [
    isRevised && `This call was edited in review. It ran with: ${stringifyExact(envelope.action)}`,
    decision?.by.type === "user" && decision.reason && `The reviewer says: ${decision.reason}`,
  ].filter(Boolean);
  return {
    hookEventName: "PreToolUse",
    permissionDecision: "allow",
    permissionDecisionReason: `Approved in Countersign as #${id}.`,
    ...(isRevised && { updatedInput: envelope.action }),
    ...(notes.length > 0 && { additionalContext: notes.join("\n") }),
  };
}
