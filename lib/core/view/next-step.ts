import { type Proposal, successOf } from "../lifecycle/proposal";
import { rechecksOf } from "../lifecycle/rechecks";

/** One sentence that tells a model what to do now. */
export function nextStep(proposal: Proposal): string {
  const { status, note, revision } = proposal;
  const path = `/api/v1/proposals/${proposal.id}`;
  const because = note ? ` (${note})` : "";
  if (successOf(proposal)) return "It has been executed; do not run it again.";

  if (revision.executor !== "agent") {
    if (status === "approved" && proposal.runAt === null) {
      return `Approved: have the server run it with POST ${path}/execute.`;
    }
    if (status === "unknown" && proposal.runAt === null) {
      return "It may or may not have run, so do not retry: its target or a person will say which.";
    }
    if (["approved", "executing", "unknown"].includes(status)) {
      return `The server is running it: wait for the outcome with GET ${path}?wait=60.`;
    }
  }

  switch (status) {
    case "pending":
      return `Do not act yet: wait for a decision with GET ${path}?wait=60.`;
    case "needs_revision":
      return `Do not act: changes are needed${because}, so POST a revised envelope and this hash to ${path}/revisions.`;
    case "approved": {
      const attest = rechecksOf(proposal).some((check) => check.answeredBy === "executor") ? "run the re-checks, " : "";
      const which = revision.edited
        ? "the action in this envelope, which a reviewer edited,"
        : "the action in this envelope";
      return `Approved: ${attest}claim it with POST ${path}/claim, carry out ${which} once, and report the result.`;
    }
    case "executing":
      return `It is claimed: its claimer carries it out once and reports to POST ${path}/result, and nobody else acts.`;
    case "unknown":
      return `It may or may not have run, so do not retry: report what happened to POST ${path}/result, or let a person resolve it.`;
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
