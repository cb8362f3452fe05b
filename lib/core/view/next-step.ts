import { blockOn, successOf } from "../lifecycle/execution";
import { isApprovedPlan, type Proposal, runsOnServer } from "../lifecycle/proposal";
import { rechecksOf } from "../lifecycle/rechecks";
import { capabilityOf } from "../targets/commit";
import type { ViewContext } from "./summary";

/** The calls that a sentence may name, as they are made through one door. */
function callsFor(proposal: Proposal, { policy, door }: ViewContext) {
  if (door === "mcp") {
    const execute = capabilityOf(proposal, policy)?.completion_tool ?? "execute_proposal";
    return {
      execute,
      wait: "get_proposal and wait: 50",
      revise: "revise_proposal",
      claim: "claim_proposal",
      report: "report_result",
    };
  }
  const path = `/api/v1/proposals/${proposal.id}`;
  return {
    execute: `POST ${path}/execute`,
    wait: `GET ${path}?wait=60`,
    revise: `POST ${path}/revisions`,
    claim: `POST ${path}/claim`,
    report: `POST ${path}/result`,
  };
}

/** One sentence that tells a model what to do now. */
export function nextStep(proposal: Proposal, context: ViewContext): string {
  const { status, note, revision, execution } = proposal;
  const call = callsFor(proposal, context);
  const because = note ? ` (${note})` : "";
  if (successOf(proposal)) return "It has been executed; do not run it again.";

  if (isApprovedPlan(proposal)) return "The plan is approved. Change nothing yourself: a person marks it done.";
  if (runsOnServer(proposal)) {
    if (status === "approved" && !execution.next) {
      return `Approved: have the server run it with ${call.execute}.`;
    }
    if (blockOn(proposal)) {
      return `Approved, but it cannot run yet${because}; the server keeps trying, so wait with ${call.wait}.`;
    }
    if (status === "unknown" && !execution.next) {
      return "It may or may not have run, so do not retry: its target or a person will say which.";
    }
    if (["approved", "executing", "unknown"].includes(status)) {
      return `The server is running it: wait for the outcome with ${call.wait}.`;
    }
  }

  switch (status) {
    case "pending":
      return `Do not act yet: wait for a decision with ${call.wait}.`;
    case "needs_revision":
      return `Do not act: changes are needed${because}, so send a revised envelope and this hash with ${call.revise}.`;
    case "approved": {
      const attest = rechecksOf(proposal).some((check) => check.answeredBy === "executor") ? "run the re-checks, " : "";
      const which = revision.edited
        ? "the action in this envelope, which a reviewer edited,"
        : "the action in this envelope";
      return `Approved: ${attest}claim it with ${call.claim}, carry out ${which} once, and report the result.`;
    }
    case "executing":
      return `It is claimed: its claimer carries it out once and reports with ${call.report}, and nobody else acts.`;
    case "unknown":
      return `It may or may not have run, so do not retry: report what happened with ${call.report}, or let a person resolve it.`;
    case "stale":
      return `Do not act: it is stale${because}, so revise it with current facts or withdraw it.`;
    case "expired":
      return "Do not act: it expired before running, so revise it if it is still needed.";
    case "failed":
      return `It failed and had no effect${because}; revise it to ask for another attempt.`;
    case "executed":
      return "It has been executed; do not run it again.";
    case "rejected":
      return `Do not act, and do not propose the same again: a reviewer rejected it${because}.`;
    case "denied":
      return `Do not act, and do not propose the same again: policy denies it${because}.`;
    case "withdrawn":
      return "It was withdrawn; do not act on it.";
  }
}
