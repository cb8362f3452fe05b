import { z } from "zod";
import type { Person } from "../core/actor";
import { parseInput } from "../core/fields";
import { positiveInt } from "../store/paging";
import type { Store } from "../store/store";
import { getProposal } from "./get";

const sightingInput = z.object({ id: positiveInt, revision: positiveInt });

/** Remembers that a reviewer had a revision on screen, so that the next can be shown as a change from it. */
export async function noteSighting(store: Store, person: Person, input: unknown): Promise<void> {
  const { id, revision } = parseInput(sightingInput, input);
  const { proposal } = await getProposal(store, person, id);
  if (revision > proposal.revision.number) return;
  const sighting = { workspaceId: person.workspaceId, proposalId: id, email: person.email, revision };
  await store.transaction((db) =>
    db.sighting.upsert({
      where: { workspaceId_proposalId_email_revision: sighting },
      create: sighting,
      update: { revision },
    }),
  );
}

export async function revisionsSeen(
  store: Store,
  { workspaceId, email }: Person,
  proposalId: number,
): Promise<number[]> {
  const rows = await store.read.sighting.findMany({
    where: { workspaceId, proposalId, email },
    orderBy: { revision: "asc" },
  });
  return rows.map((row) => row.revision);
}
