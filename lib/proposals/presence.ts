import type { Actor } from "../core/actor";
import type { Proposal } from "../core/lifecycle/proposal";
import { REVISABLE } from "../core/lifecycle/status";
import { iso } from "../core/time";
import type { Presence } from "../core/view/card";
import { bufferedWrites } from "../store/buffered-writes";
import { rowInserter } from "../store/insert-rows";
import type { Store } from "../store/store";

interface Sighted {
  proposalId: number;
  seenAt: number;
  waitsUntil: number;
}

const saveSighted = rowInserter<Sighted>(
  "Presence",
  {
    proposalId: (one) => one.proposalId,
    seenAt: (one, database) => database.time(one.seenAt),
    waitsUntil: (one, database) => database.time(one.waitsUntil),
  },
  `ON CONFLICT ("workspaceId", "proposalId") DO UPDATE SET "seenAt" = excluded."seenAt", "waitsUntil" = excluded."waitsUntil" WHERE "Presence"."seenAt" <= excluded."seenAt"`,
);

const presences = bufferedWrites<Sighted>("presences", ({ store, db, id }, notes) =>
  saveSighted(store, db, id, [...new Map(notes.map((note) => [note.proposalId, note])).values()]),
);

/** Notes that a proposal's own agent has asked about it, and for how long it now waits. */
export function notePresence(store: Store, actor: Actor, proposal: Proposal, waitsFor: number): void {
  if (actor.type !== "agent" || actor.name !== proposal.agent.name || !REVISABLE.includes(proposal.status)) return;
  const seenAt = store.clock.now();
  presences.add(store, actor.workspaceId, { proposalId: proposal.id, seenAt, waitsUntil: seenAt + waitsFor });
}

export async function presenceOf(store: Store, workspaceId: number, proposal: Proposal): Promise<Presence> {
  const row = await store.read.presence.findFirst({
    where: { workspaceId, proposalId: proposal.id },
  });
  return {
    isWaiting: row !== null && row.waitsUntil.getTime() > store.clock.now(),
    callsBack: proposal.revision.callback !== undefined,
    seenAt: iso(row?.seenAt.getTime() ?? proposal.createdAt),
  };
}
