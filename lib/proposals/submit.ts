import type { Actor, Agent } from "../core/actor";
import { systemIn } from "../core/actor";
import { scopedKey } from "../core/envelope/key";
import {
  checkEnvelope,
  fingerprintOf,
  parseEnvelope,
  type SentEnvelope,
  type StagedRevision,
  stageRevision,
} from "../core/envelope/revision";
import type { JsonObject } from "../core/json/value";
import { asProposer, isReplay, requireTargetScope, type Submission } from "../core/lifecycle/submit";
import { Refusal, refuseField } from "../core/refusal";
import { attempt } from "../execution/attempt";
import { noteDuplicate } from "../stats/count-events";
import type { Store } from "../store/store";
import { traitsOf } from "../targets/registry";
import type { Loaded } from "../workspace/loaded";
import { recentSnapshot } from "../workspace/snapshot";
import { enqueue } from "../writer/queue";
import { loadProposal } from "./get";
import { stage } from "./stage";

export type Submitted = Loaded & { created: boolean };

export async function submitProposal(
  store: Store,
  actor: Actor,
  envelopeText: string,
  headerKey?: string,
): Promise<Submitted> {
  return submitEnvelope(store, asProposer(actor), parseEnvelope(envelopeText), headerKey);
}

/** The envelope for a call whose path sets the target, and whose body has the action beside the other fields. */
export function envelopeAround(
  fields: JsonObject,
  target: { name: string; operation: string },
  action: JsonObject,
): SentEnvelope {
  const taken = ["target_system", "action"].find((field) => field in fields);
  if (taken) throw refuseField(taken, "This call sets it.");
  return checkEnvelope({ ...fields, target_system: target, action });
}

export async function submitEnvelope(
  store: Store,
  agent: Agent,
  sent: SentEnvelope,
  headerKey?: string,
): Promise<Submitted> {
  requireTargetScope(agent, sent.envelope.target_system.name);
  const identity = {
    key: scopedKey(agent, sent.envelope, headerKey),
    fingerprint: fingerprintOf(sent.envelope, agent.name, agent),
  };
  // Authenticating has just refreshed it, and the writer refuses a revision staged under other settings.
  const snapshot = await recentSnapshot(store, agent.workspaceId);
  if (!snapshot.policy.targets.has(sent.envelope.target_system.name)) {
    return open(store, agent, { ...identity, staged: stageRevision(sent, agent) });
  }
  const submitted = await openOnce(store, agent, identity, () =>
    stage(store, snapshot, sent, { agent: agent.name, tenant: agent.tenant, principal: agent.principal }),
  );
  return traitsOf(submitted.proposal.revision.kind).runsBeforeAnswering ? runAtOnce(store, submitted) : submitted;
}

async function runAtOnce(store: Store, submitted: Submitted): Promise<Submitted> {
  const { proposal, snapshot } = submitted;
  if (proposal.execution.next?.type !== "start") return submitted;
  const ended = await attempt(store, systemIn(snapshot.id), submitted, {}).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    // The executor came first, or will try again.
    return loadProposal(store, systemIn(snapshot.id), proposal.id);
  });
  return { ...ended, created: submitted.created };
}

async function open(store: Store, actor: Actor, submission: Submission): Promise<Submitted> {
  const { proposal, snapshot, created } = await enqueue(store, { actor, submission });
  if (!created) noteDuplicate(store, snapshot.id, proposal);
  return created
    ? { proposal, snapshot, created, content: submission.staged.content }
    : { proposal, snapshot, created };
}

/** Recognises a replay before staging, since the rows that it once matched may be gone. The writer looks again. */
export async function openOnce(
  store: Store,
  actor: Actor,
  identity: Omit<Submission, "staged">,
  stageIt: () => Promise<StagedRevision>,
): Promise<Submitted> {
  const { key } = identity;
  const holder =
    key &&
    (await store.read.proposal.findFirst({
      where: { workspaceId: actor.workspaceId, key },
      orderBy: { id: "desc" },
      select: { id: true },
    }));
  const loaded = holder && (await loadProposal(store, actor, holder.id));
  if (loaded && isReplay(actor, identity, loaded.proposal)) {
    noteDuplicate(store, actor.workspaceId, loaded.proposal);
    return { ...loaded, created: false };
  }
  return open(store, actor, { ...identity, staged: await stageIt() });
}
