import type { Identity } from "../core/actor";
import { nameOf, systemIn } from "../core/actor";
import type { JsonObject } from "../core/json/value";
import type { Start } from "../core/lifecycle/execute";
import type { Proposal } from "../core/lifecycle/proposal";
import type { Store } from "../store/store";
import type { Run, Target } from "../targets/target";
import { present } from "../views/present";
import type { Loaded } from "../workspace/loaded";
import { sourcedRechecks, subjectOf } from "./sources";

/** A proposal about to be applied: the command that starts it, and what its target is then told. */
export interface Application<Kind extends Target, Starter = Start> {
  id: number;
  start: Starter;
  target: Kind;
  runFor(started: Proposal): Run;
}

function approverOf({ approvals, decision }: Proposal): string {
  const approvers = approvals.length > 0 ? approvals : decision ? [decision] : [];
  return approvers.map(({ by }) => (by.type === "user" ? nameOf(by) : `${by.type}:${nameOf(by)}`)).join(", ");
}

function authorOf({ agent, editors: [email] }: Proposal): Identity {
  return agent.generation === null && email ? { type: "user", email } : { type: "agent", name: agent.name };
}

export function runOf(store: Store, loaded: Required<Loaded>, claimId: string, lateArguments: JsonObject): Run {
  const { proposal, content } = loaded;
  return {
    ...subjectOf(proposal, content),
    id: content.id,
    attempt: proposal.execution.tries,
    claimId,
    proposal: proposal.id,
    hash: proposal.revision.hash,
    author: authorOf(proposal),
    approver: approverOf(proposal),
    sealed: content.sealed ?? "",
    lateArguments,
    rechecks: sourcedRechecks(loaded).filter((check) => check.target === proposal.target),
    isRepeat: proposal.status === "unknown",
    hasExpired: () => store.clock.now() >= proposal.expiresAt,
    describe: () => present(store, systemIn(loaded.snapshot.id), loaded),
  };
}
