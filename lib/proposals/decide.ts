import type { Actor, Person } from "../core/actor";
import { closedObject, note, oneOf, optional, parseInput, revisionHash } from "../core/fields";
import type { Command } from "../core/lifecycle/advance";
import type { Decide } from "../core/lifecycle/decide";
import { whyCannotDecide, whyNotInBulk } from "../core/lifecycle/decide";
import { refuse, requireHash, requireStatus } from "../core/lifecycle/guards";
import { VERDICTS } from "../core/lifecycle/proposal";
import type { Reference } from "../core/lifecycle/reference";
import { rowChoicesChanged } from "../core/lifecycle/row-choices";
import { requirePermission } from "../core/permissions";
import { Refusal, refuseField } from "../core/refusal";
import { positionsOf } from "../core/view/rows";
import { readPartsOf } from "../store/revisions";
import type { Store } from "../store/store";
import { contentOf } from "../workspace/loaded";
import { runCommand } from "../writer/run-command";
import { getProposal } from "./get";
import { rowPositions, statusSeen } from "./inputs";
import { reviseProposal } from "./revise";
import type { Decided } from "./revise-and-approve";
import { approveOwnRevision } from "./revise-and-approve";
import { untickedRows } from "./row-choices";

export const decisionInput = closedObject({
  verdict: oneOf(VERDICTS),
  hash: revisionHash,
  reason: optional(note),
  if_status: statusSeen,
  leave_out: rowPositions,
});

export function decideProposal(store: Store, actor: Actor, reference: Reference, input: unknown): Promise<Decided> {
  return decide(store, actor, reference, input, false);
}

export function decideInBulk(store: Store, actor: Actor, reference: Reference, input: unknown): Promise<Decided> {
  return decide(store, actor, reference, input, true);
}

async function decide(
  store: Store,
  actor: Actor,
  reference: Reference,
  input: unknown,
  inBulk: boolean,
): Promise<Decided> {
  requirePermission(actor, "decide");
  const { if_status: ifStatus, leave_out: leaveOut, ...decision } = parseInput(decisionInput, input);
  const command: Command = { type: "decide", ...decision, ifStatus, inBulk };
  const isOwnApproval = decision.verdict === "approve" && actor.type === "user";
  if (leaveOut?.length) {
    if (!isOwnApproval) throw refuseField("leave_out", "Only a person's approval leaves rows out.");
    return approveSomeRows(store, actor, reference, command, leaveOut);
  }
  try {
    return await runCommand(store, actor, reference, command);
  } catch (error) {
    // The writer says so when this person has unticked rows, so other decisions need not look.
    if (!isOwnApproval || !(error instanceof Refusal) || error.code !== "conflict") throw error;
    return approveSomeRows(store, actor, reference, command, leaveOut);
  }
}

/**
 * Approves without the rows that the person has unticked. `shown` is where their screen had rows unticked, if they
 * had one: nothing is approved unless it agrees with what is stored, or leaves out more.
 */
async function approveSomeRows(
  store: Store,
  person: Person,
  reference: Reference,
  command: Command & Decide,
  shown: number[] | undefined,
): Promise<Decided> {
  const loaded = await getProposal(store, person, reference);
  const { proposal, snapshot } = loaded;
  requireHash(proposal, command.hash);
  // Without the rows that have moved, the rest of a stale proposal may still stand.
  const status = proposal.status === "stale" && shown?.length ? "stale" : "pending";
  requireStatus(proposal, person, command.ifStatus);
  requireStatus(proposal, person, status);
  const why = whyCannotDecide(person, "approve", proposal, snapshot) ?? (command.inBulk && whyNotInBulk(proposal));
  if (why) throw refuse(proposal, "forbidden", why);

  const { names, digest } = await untickedRows(store.read, person, proposal.id);
  const stored = positionsOf(names, readPartsOf(await contentOf(store, loaded)).changes);
  const leaveOut = new Set(shown ?? stored);
  if (stored.some((position) => !leaveOut.has(position))) throw rowChoicesChanged(proposal);

  const approval = { ...command, rowChoices: digest, ifStatus: "pending" as const };
  if (leaveOut.size === 0) return runCommand(store, person, proposal.id, approval);
  const revision = { hash: command.hash, leave_out: [...leaveOut], if_status: status };
  return approveOwnRevision(
    store,
    person,
    proposal,
    await reviseProposal(store, person, proposal.id, revision),
    approval,
  );
}
