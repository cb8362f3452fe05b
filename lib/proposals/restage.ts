import type { Actor } from "../core/actor";
import { type RevisionContent, type SentEnvelope, stageRevision } from "../core/envelope/revision";
import { refuseField } from "../core/refusal";
import { readPartsOf } from "../store/revisions";
import type { Store } from "../store/store";
import { findTarget } from "../targets/find";
import { stagedFingerprint } from "../targets/fingerprint";
import type { Loaded } from "../workspace/loaded";
import { loadProposal } from "./get";
import { revisionFrom, stage, stageInverse } from "./stage";

/** Stages the next revision of a proposal, be it a change or an undo. */
export async function restage(
  store: Store,
  actor: Actor,
  { proposal, snapshot }: Loaded,
  sent: SentEnvelope,
  changed: boolean,
  previous: string | undefined,
) {
  const { agent, tenant, principal, follows } = proposal;
  if (follows?.as !== "undo") return stage(store, snapshot, sent, { agent: agent.name, tenant, principal }, previous);
  if (changed) throw refuseField("envelope", "An undo cannot be edited. Restage it, or leave rows out.");
  return revisionFrom(
    snapshot,
    sent,
    proposal,
    await stageInverse(store, await loadProposal(store, actor, follows.id), previous),
  );
}

/** Nothing is read again, so the rows that stay are exactly those that the reviewer saw. */
export async function narrow(
  store: Store,
  { proposal, snapshot }: Loaded,
  content: RevisionContent,
  sent: SentEnvelope,
  positions: Set<number>,
) {
  const { title, reversible } = proposal.revision;
  const target = findTarget(store, snapshot, proposal.target);
  if (content.sealed === null || !target?.leaveOut) {
    throw refuseField("leave_out", "Rows can be left out only where the server has read them from a database.");
  }
  const read = readPartsOf(content);
  if ([...positions].some((position) => position >= read.changes.length)) {
    throw refuseField("leave_out", `Positions in changes run from 0 to ${read.changes.length - 1}.`);
  }

  const staging = { ...read, sealed: content.sealed, title, reversible: reversible !== false };
  // As it was staged, so that the writer refuses it if the capability has changed since.
  const fingerprint = await stagedFingerprint({ store, db: store.read, id: snapshot.id }, proposal, content.target);
  return stageRevision(sent, proposal, fingerprint, target.leaveOut(staging, positions));
}

/** What to stage again from, so that rows which were left out come back as they now are. */
export function withRowsPutBack(
  store: Store,
  { proposal, snapshot }: Loaded,
  { sealed }: RevisionContent,
  names: Set<string>,
) {
  const target = findTarget(store, snapshot, proposal.target);
  const leftOut = new Set(sealed ? target?.leftOut?.(sealed) : []);
  if (!sealed || !target?.putBack || [...names].some((name) => !leftOut.has(name))) {
    throw refuseField("put_back", "Only rows that were left out of this revision can be put back.");
  }
  return target.putBack(sealed, names);
}
