import type { Actor } from "../core/actor";
import { readEnvelope, stageRevision } from "../core/envelope/revision";
import { rework } from "../core/envelope/rework";
import { closedObject, jsonObject, optional, parseInput, text } from "../core/fields";
import { requireHash, requireOwnership } from "../core/lifecycle/guards";
import { requirePermission } from "../core/permissions";
import type { Store } from "../store/store";
import { getProposal } from "./get";
import { contentOf, type Loaded } from "./present";
import type { Reference } from "./reference";
import { runCommand } from "./run-command";

const revisionInput = closedObject({ hash: text.trim(), envelope: optional(jsonObject) });

/** Edits, restages or renews. The new revision is staged here, and the writer takes it only if `hash` is still current. */
export async function reviseProposal(store: Store, actor: Actor, reference: Reference, input: unknown): Promise<Loaded> {
  requirePermission(actor, "revise");
  const { hash, envelope } = parseInput(revisionInput, input);
  const loaded = await getProposal(store, actor, reference);
  const { proposal } = loaded;
  requireOwnership(actor, "revise", proposal);
  requireHash(proposal, hash);

  const current = readEnvelope((await contentOf(store, loaded)).envelope);
  const { sent, changed, ...reworked } = rework(current, envelope, actor.type === "user", store.clock.now());
  const staged = stageRevision(sent, proposal);
  const diffOutdated = reworked.diffOutdated || (proposal.revision.diffOutdated && !sent.envelope.changes && (!changed || actor.type === "user"));

  const revised = await runCommand(store, actor, proposal.id, { type: "revise", hash, staged, changed, diffOutdated });
  return { ...revised, content: staged.content };
}
