import type { Actor } from "../core/actor";
import { closedObject, parseInput } from "../core/fields";
import { refuseForStatus, requireAccess } from "../core/lifecycle/guards";
import { RECORD_UNCHANGED } from "../core/lifecycle/rechecks";
import type { Reference } from "../core/lifecycle/reference";
import { isAwaitingExecution } from "../core/lifecycle/status";
import { requirePermission } from "../core/permissions";
import { Refusal } from "../core/refusal";
import { askSources, sourcedRechecks } from "../execution/sources";
import type { Store } from "../store/store";
import { requireTarget } from "../targets/find";
import type { Loaded } from "../workspace/loaded";
import { contentOf } from "../workspace/loaded";
import { runCommand } from "../writer/run-command";
import { getProposal } from "./get";

/** "Check now": runs every re-check that the server answers. They all run again when execution starts. */
export async function recheckProposal(
  store: Store,
  actor: Actor,
  reference: Reference,
  input: unknown,
): Promise<Loaded> {
  requirePermission(actor, "execute");
  parseInput(closedObject({}), input);
  const loaded = await getProposal(store, actor, reference);
  const { proposal, snapshot } = loaded;
  requireAccess(actor, "execute", proposal);
  if (!isAwaitingExecution(proposal.status)) throw refuseForStatus(proposal);

  const content = await contentOf(store, loaded);
  const [own, answers] = await Promise.all([
    content.sealed === null
      ? undefined
      : requireTarget(store, snapshot, proposal.target).recheck?.(content.sealed).catch(unanswered),
    askSources(store, { ...loaded, content }, sourcedRechecks(loaded)),
  ]);
  const findings = own ? [own.finding, ...answers] : answers;
  return runCommand(store, actor, proposal.id, {
    type: "checked",
    hash: proposal.revision.hash,
    findings,
    drift: own?.drift ?? [],
  });
}

function unanswered(error: unknown) {
  if (!(error instanceof Refusal)) throw error;
  return { finding: { condition: RECORD_UNCHANGED, source: null, passed: null, detail: error.message }, drift: [] };
}
