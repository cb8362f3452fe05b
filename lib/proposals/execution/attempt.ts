import { randomUUID } from "node:crypto";
import { type Actor, nameOf, type System } from "../../core/actor";
import type { JsonObject } from "../../core/json/value";
import { requireAnswered } from "../../core/lifecycle/claim";
import type { Ending } from "../../core/lifecycle/execute";
import { currentAttempt, type Proposal } from "../../core/lifecycle/proposal";
import { perStore, type Store } from "../../store/store";
import { findTarget, requireTarget } from "../../targets/registry";
import { contentOf, type Loaded } from "../present";
import { runCommand } from "../run-command";
import { askSources, sourcedRechecks, subjectOf } from "./sources";

/** The claims that this process is carrying out, which therefore need no recovery. */
const underWayOf = perStore("attempts-under-way", () => new Set<string>());

export function systemIn(workspaceId: number): System {
  return { type: "system", door: "worker", workspaceId };
}

function approverOf({ approvals, decision }: Proposal): string {
  const approvers = approvals.length > 0 ? approvals : decision ? [decision] : [];
  return approvers.map(({ by }) => (by.type === "user" ? nameOf(by) : `${by.type}:${nameOf(by)}`)).join(", ");
}

/** One try at an approved proposal. The target is called between two commands, as a claimer's would be. */
export async function attempt(store: Store, actor: Actor, loaded: Loaded, lateArguments: JsonObject): Promise<Loaded> {
  const { proposal, snapshot } = loaded;
  const {
    id,
    revision: { hash },
  } = proposal;
  const content = await contentOf(store, loaded);
  const run = { ...subjectOf(proposal, content), sealed: content.sealed ?? "", lateArguments };
  const target = requireTarget(store, snapshot, proposal.target);
  await target.probe(run);

  const rechecks = sourcedRechecks(loaded);
  const elsewhere = rechecks.filter((check) => check.target !== proposal.target);
  const answers = await askSources(store, snapshot, elsewhere, run);
  if (answers.some(({ passed }) => passed === false)) {
    return runCommand(store, actor, id, { type: "checked", hash, findings: answers, drift: [] });
  }
  requireAnswered(proposal, answers, elsewhere);

  const claimId = randomUUID();
  underWayOf(store).add(claimId);
  try {
    const started = (
      await runCommand(store, actor, id, { type: "start", hash, claimId, settingsVersion: snapshot.policy.version })
    ).proposal;
    const { ending, findings } = await target.apply({
      ...run,
      id: content.id,
      attempt: started.tries,
      proposal: id,
      hash,
      approver: approverOf(started),
      rechecks: rechecks.filter((check) => check.target === proposal.target),
      hasExpired: () => store.clock.now() >= started.expiresAt,
    });
    const finished = await runCommand(store, systemIn(snapshot.id), id, {
      type: "finish",
      claimId,
      ending,
      findings: [...findings, ...answers],
    });
    return finished.proposal.revision.hash === hash ? { ...finished, content } : finished;
  } finally {
    underWayOf(store).delete(claimId);
  }
}

/** Asks the target what became of an attempt whose node went quiet. Says whether anything could be learnt. */
export async function recover(store: Store, loaded: Loaded): Promise<boolean> {
  const { proposal, snapshot } = loaded;
  const { claimId = "", hash = "" } = currentAttempt(proposal) ?? {};
  if (underWayOf(store).has(claimId)) return false;
  const { id, sealed } = await contentOf(store, loaded);
  const gone: Ending = {
    outcome: "unknown",
    reason: "Its target is no longer in the settings, so its receipt cannot be read.",
  };
  const ending =
    (await findTarget(store, snapshot, proposal.target)?.recover({
      id,
      sealed: sealed ?? "",
      attempt: proposal.tries,
      proposal: proposal.id,
      hash,
    })) ?? gone;
  if (ending === "running") return false;
  await runCommand(store, systemIn(snapshot.id), proposal.id, { type: "finish", claimId, ending, findings: [] });
  return true;
}
