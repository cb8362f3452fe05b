import {
  type Binding,
  parseStored,
  type SentEnvelope,
  type StagedRevision,
  stageRevision,
} from "../core/envelope/revision";
import { refuse } from "../core/lifecycle/guards";
import { successOf } from "../core/lifecycle/proposal";
import { targetFingerprint } from "../core/targets/fingerprint";
import type { Staging } from "../core/targets/staging";
import type { Store } from "../store/store";
import { findTarget } from "../targets/registry";
import type { Snapshot } from "../workspace/snapshot";
import type { Loaded } from "./present";
import { findContent, loadRevision } from "./revisions";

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
  return revisionFrom(snapshot, sent, from, await target?.stage?.({ ...from, envelope: sent.envelope }, previous));
}

/** Stages the inverse of an executed proposal. */
export async function stageInverse(store: Store, { proposal, snapshot }: Loaded, previous?: string): Promise<Staging> {
  const { revision: number = 0, writtenHash = "" } = successOf(proposal) ?? {};
  const { sealed, target: fingerprint } = await loadRevision(store, {
    workspaceId: snapshot.id,
    proposalId: proposal.id,
    number,
  });
  const target = findTarget(store, snapshot, proposal.target);
  if (
    !target?.invert ||
    !sealed ||
    fingerprint !== targetFingerprint(snapshot.policy, proposal.target, proposal.revision.operation)
  ) {
    throw refuse(proposal, "stale", "It cannot be undone: its target or capability has since changed in the settings.");
  }
  const written = parseStored((await findContent(store, snapshot.id, writtenHash)) ?? "");
  return target.invert({ sealed, written, title: `Undo: ${proposal.revision.title}` }, previous);
}
