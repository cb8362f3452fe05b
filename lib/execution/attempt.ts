import { randomUUID } from "node:crypto";
import type { Actor } from "../core/actor";
import { systemIn } from "../core/actor";
import type { JsonObject } from "../core/json/value";
import { requireAnswered } from "../core/lifecycle/claim";
import type { Start } from "../core/lifecycle/execute";
import { currentAttempt } from "../core/lifecycle/execution";
import type { Finish } from "../core/lifecycle/finish";
import type { Proposal } from "../core/lifecycle/proposal";
import type { Resend } from "../core/lifecycle/resend";
import { Refusal } from "../core/refusal";
import { checkArguments } from "../core/targets/arguments";
import { capabilityOf } from "../core/targets/commit";
import { envelopeForRules } from "../store/revisions";
import type { Store } from "../store/store";
import { perStore } from "../store/store";
import { findTarget, requireTarget } from "../targets/find";
import { traitsOf } from "../targets/registry";
import type { OutsideTarget } from "../targets/target";
import type { Loaded } from "../workspace/loaded";
import { contentOf } from "../workspace/loaded";
import { runCommand } from "../writer/run-command";
import { applyInside } from "./inside";
import type { Application } from "./run";
import { runOf } from "./run";
import { askSources, sourcedRechecks } from "./sources";

/** The claims that this process is carrying out, which therefore need no recovery. */
const underWayOf = perStore("attempts-under-way", () => new Set<string>());

const begunOf = perStore("attempts-begun", () => new Set<Promise<Loaded>>());

/** One try at an approved proposal. */
export function attempt(store: Store, actor: Actor, found: Loaded, lateArguments: JsonObject): Promise<Loaded> {
  const begun: Promise<Loaded> = carryOut(store, actor, found, lateArguments).finally(() =>
    begunOf(store).delete(begun),
  );
  begunOf(store).add(begun);
  return begun;
}

/** An attempt outlives the request that began it, and cutting it off would leave its outcome unknown. */
export async function attemptsEnded(store: Store): Promise<void> {
  while (begunOf(store).size > 0) await Promise.allSettled(begunOf(store));
}

async function carryOut(store: Store, actor: Actor, found: Loaded, lateArguments: JsonObject): Promise<Loaded> {
  const content = await contentOf(store, found);
  const loaded = { ...found, content };
  const { proposal, snapshot } = loaded;
  const { hash } = proposal.revision;
  const target = requireTarget(store, snapshot, proposal.target);
  const lateTypes = proposal.follows?.as === "undo" ? undefined : capabilityOf(proposal, snapshot.policy)?.late_args;
  checkArguments(lateTypes ?? {}, lateArguments, "args");
  await target.probe?.({ envelope: envelopeForRules(content), sealed: content.sealed ?? "", lateArguments });

  const elsewhere = sourcedRechecks(loaded).filter((check) => check.target !== proposal.target);
  const findings = await askSources(store, loaded, elsewhere);
  if (findings.some(({ passed }) => passed === false)) {
    return runCommand(store, actor, proposal.id, { type: "checked", hash, findings, drift: [] });
  }
  requireAnswered(proposal, findings, elsewhere);

  const claimId = randomUUID();
  const start: Start = { type: "start", hash, claimId, settingsVersion: snapshot.policy.version, lease: 0, findings };
  const runFor = (started: Proposal) => runOf(store, { ...loaded, proposal: started }, claimId, lateArguments);
  const finished =
    "applyInside" in target
      ? await applyInside(store, actor, { id: proposal.id, start, target, runFor })
      : await applyOutside(store, actor, { id: proposal.id, start: { ...start, lease: target.lease }, target, runFor });
  return finished.proposal.revision.hash === hash ? { ...finished, content } : finished;
}

/** The target is called between two commands, as a claimer's would be. */
async function applyOutside(
  store: Store,
  actor: Actor,
  { id, start, target, runFor }: Application<OutsideTarget, Start | Resend>,
) {
  const { claimId } = start;
  underWayOf(store).add(claimId);
  try {
    const { proposal } = await runCommand(store, actor, id, start);
    const { ending, findings } = await target.apply(runFor(proposal));
    const finish: Finish = { type: "finish", claimId, ending, findings: [...findings, ...start.findings] };
    return await runCommand(store, systemIn(actor.workspaceId), id, finish);
  } finally {
    underWayOf(store).delete(claimId);
  }
}

/** Deals with an attempt whose outcome is not known. Says whether anything could be learnt. */
export async function recover(store: Store, found: Loaded): Promise<boolean> {
  const { proposal, snapshot } = found;
  const { claimId = "", hash = "", isReceived = false } = currentAttempt(proposal) ?? {};
  if (underWayOf(store).has(claimId)) return false;

  const loaded = { ...found, content: await contentOf(store, found) };
  const system = systemIn(snapshot.id);
  const configured = findTarget(store, snapshot, proposal.target);
  const isSameKind = snapshot.policy.targets.get(proposal.target)?.kind === proposal.revision.kind;
  const target = isSameKind && configured && "recover" in configured ? configured : undefined;

  if (target?.isIdempotent && proposal.execution.next?.type === "resend") {
    const findings = await askSources(store, loaded, sourcedRechecks(loaded));
    const start: Resend = {
      type: "resend",
      claimId,
      settingsVersion: snapshot.policy.version,
      lease: target.lease,
      findings,
    };
    const runFor = (now: Proposal) => runOf(store, { ...loaded, proposal: now }, claimId, {});
    await applyOutside(store, system, { id: proposal.id, start, target, runFor }).catch((error) => {
      // The writer has recorded why it is not sent again.
      if (!(error instanceof Refusal)) throw error;
    });
    return true;
  }

  const { id, sealed } = loaded.content;
  const ending = (await target?.recover({
    id,
    sealed: sealed ?? "",
    attempt: proposal.execution.tries,
    proposal: proposal.id,
    hash,
    isReceived,
  })) ?? {
    outcome: "unknown",
    reason: "Its target is no longer in the settings, so it cannot be asked.",
    // The target may come back, and its receipt would then settle this.
    next: traitsOf(proposal.revision.kind).keepsReceipts ? "read_receipt" : null,
  };
  if (ending === "running") return false;
  await runCommand(store, system, proposal.id, { type: "finish", claimId, ending, findings: [] });
  return true;
}
