import { type Binding, type SentEnvelope, type StagedRevision, stageRevision } from "../core/envelope/revision";
import { parseStored } from "../core/json/parse";
import { successOf } from "../core/lifecycle/execution";
import { refuse } from "../core/lifecycle/guards";
import type { Staging } from "../core/targets/staging";
import { findContent, loadRevision } from "../store/revisions";
import type { Store } from "../store/store";
import { findTarget, requireCapability } from "../targets/find";
import { stagedFingerprint, targetFingerprint } from "../targets/fingerprint";
import type { Loaded } from "../workspace/loaded";
import type { Snapshot } from "../workspace/snapshot";

export function revisionFrom(
  snapshot: Snapshot,
  sent: SentEnvelope,
  binding: Binding,
  staging?: Staging,
): StagedRevision {
  const { name, operation } = sent.envelope.target_system;
  return stageRevision(sent, binding, targetFingerprint(snapshot.policy, name, operation), staging);
}

/** Has a server-side target read what an envelope would change. `previous` is what the last revision sealed. */
export async function stage(
  store: Store,
  snapshot: Snapshot,
  sent: SentEnvelope,
  from: Binding & { agent: string },
  previous?: string,
): Promise<StagedRevision> {
  const target = findTarget(store, snapshot, sent.envelope.target_system.name);
  const subject = { ...from, envelope: sent.envelope };
  requireCapability(snapshot.policy, subject);
  return revisionFrom(snapshot, sent, from, await target?.stage?.(subject, previous));
}

export const RETARGETED_SINCE = "It cannot be undone: its target or capability has since changed in the settings.";

/** What an undo starts from, or undefined if the settings no longer allow one. */
export async function undoableParts(store: Store, { proposal, snapshot }: Loaded) {
  const { revision: number = 0, writtenHash = "" } = successOf(proposal) ?? {};
  const { sealed, target: stored } = await loadRevision(store, {
    workspaceId: snapshot.id,
    proposalId: proposal.id,
    number,
  });
  const fingerprint = await stagedFingerprint({ store, db: store.read, id: snapshot.id }, proposal, stored);
  const isSame = fingerprint === targetFingerprint(snapshot.policy, proposal.target, proposal.revision.operation);
  return sealed && isSame ? { sealed, writtenHash } : undefined;
}

/** Stages the inverse of an executed proposal. */
export async function stageInverse(store: Store, loaded: Loaded, previous?: string): Promise<Staging> {
  const { proposal, snapshot } = loaded;
  const target = findTarget(store, snapshot, proposal.target);
  const parts = await undoableParts(store, loaded);
  if (!parts || !target?.invert) throw refuse(proposal, "stale", RETARGETED_SINCE);
  const { sealed, writtenHash } = parts;
  const written = parseStored((await findContent(store, snapshot.id, writtenHash)) ?? "");
  return target.invert({ sealed, written, title: `Undo: ${proposal.revision.title}` }, previous);
}
