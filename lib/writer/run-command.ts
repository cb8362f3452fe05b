import type { Actor } from "../core/actor";
import type { Command } from "../core/lifecycle/advance";
import type { Reference } from "../core/lifecycle/reference";
import { idOf } from "../core/lifecycle/reference";
import { Refusal } from "../core/refusal";
import { noteDuplicate } from "../stats/count-events";
import type { Store } from "../store/store";
import { presentExecution } from "../views/present";
import type { Loaded } from "../workspace/loaded";
import type { Answer } from "./batch";
import { enqueue } from "./queue";

/** Sends a command to the writer, which checks the actor's access again under the lock. */
export async function runCommand(store: Store, actor: Actor, reference: Reference, command: Command): Promise<Loaded> {
  return unlessRefused(store, await enqueue(store, { actor, id: idOf(reference), command }));
}

export async function unlessRefused(store: Store, { refusal, proposal, snapshot }: Answer): Promise<Loaded> {
  if (refusal) throw await explained(store, refusal, { proposal, snapshot });
  return { proposal, snapshot };
}

/** Whoever asks for a second execution is given the first. */
export async function explained(store: Store, refusal: Refusal, { proposal, snapshot }: Loaded): Promise<Refusal> {
  if (refusal.code !== "already_executed" || refusal.details.execution) return refusal;
  noteDuplicate(store, snapshot.id, proposal);
  const execution = await presentExecution(store, snapshot.id, proposal);
  return new Refusal(refusal.code, refusal.message, { ...refusal.details, execution });
}
