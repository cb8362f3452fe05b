import type { Actor } from "../core/actor";
import { closedObject, jsonObject, name, optional, parseInput, revisionHash } from "../core/fields";
import type { JsonObject } from "../core/json/value";
import { refuseToExecute, requireExecutedBy, requireExecutor } from "../core/lifecycle/claim";
import { refuse, refuseForStatus, requireHash } from "../core/lifecycle/guards";
import type { Reference } from "../core/lifecycle/reference";
import { requirePermission } from "../core/permissions";
import { Refusal } from "../core/refusal";
import { attempt } from "../execution/attempt";
import type { Store } from "../store/store";
import type { Loaded } from "../workspace/loaded";
import { explained, runCommand } from "../writer/run-command";
import { loadProposal } from "./get";
import { waitForProposal } from "./wait";

export const executionInput = closedObject({ args: optional(jsonObject), hash: optional(revisionHash) });
export const settlementInput = closedObject({ rule: name, args: optional(jsonObject) });

const WAIT_FOR_THE_WINNER = { wait: 30 };

async function loadExecutable(store: Store, actor: Actor, reference: Reference): Promise<Loaded> {
  const loaded = await loadProposal(store, actor, reference);
  requireExecutor(actor, loaded.proposal);
  requireExecutedBy("server", loaded.proposal);
  return loaded;
}

async function run(store: Store, actor: Actor, loaded: Loaded, lateArguments: JsonObject): Promise<Loaded> {
  const { id, status } = loaded.proposal;
  try {
    if (status !== "approved") throw refuseToExecute(loaded.proposal);
    const { proposal, ...rest } = await attempt(store, actor, loaded, lateArguments);
    if (proposal.status === "stale") throw refuseForStatus(proposal);
    if (proposal.status === "approved") throw refuse(proposal, "unavailable", `Nothing ran. ${proposal.note}`);
    return { proposal, ...rest };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.details.status !== "executing") throw await explained(store, error, loaded);
    // Whoever lost a race is told how it ended.
    const ended = await waitForProposal(store, actor, id, WAIT_FOR_THE_WINNER);
    throw await explained(store, ended.proposal.status === "approved" ? error : refuseToExecute(ended.proposal), ended);
  }
}

/** Runs an approved proposal on its server-side target, and answers when that is done. */
export async function executeProposal(
  store: Store,
  actor: Actor,
  reference: Reference,
  input: unknown,
): Promise<Loaded> {
  requirePermission(actor, "execute");
  const { args = {}, hash } = parseInput(executionInput, input);
  const loaded = await loadExecutable(store, actor, reference);
  if (hash) requireHash(loaded.proposal, hash);
  return run(store, actor, loaded, args);
}

/** Runs policy again, and executes if the named rule now settles the proposal. */
export async function settleProposal(
  store: Store,
  actor: Actor,
  reference: Reference,
  input: unknown,
): Promise<Loaded> {
  requirePermission(actor, "execute");
  const { rule, args = {} } = parseInput(settlementInput, input);
  await loadExecutable(store, actor, reference);
  return run(store, actor, await runCommand(store, actor, reference, { type: "settle", rule }), args);
}
