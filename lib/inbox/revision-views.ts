import { z } from "zod";
import type { Person } from "../core/actor";
import { parseInput } from "../core/fields";
import { getProposal } from "../proposals/get";
import { positiveInt } from "../store/paging";
import type { Store } from "../store/store";

const viewInput = z.object({ id: positiveInt, revision: positiveInt });

/** Remembers that a reviewer had a revision on screen, so that the next can be shown as a change from it. */
export async function recordRevisionView(store: Store, person: Person, input: unknown): Promise<void> {
  const { id, revision } = parseInput(viewInput, input);
  const { proposal } = await getProposal(store, person, id);
  if (revision > proposal.revision.number) return;
  const view = { workspaceId: person.workspaceId, proposalId: id, email: person.email, revision };
  await store.transaction((db) =>
    db.revisionView.upsert({
      where: { workspaceId_proposalId_email_revision: view },
      create: view,
      update: { revision },
    }),
  );
}

export async function revisionsSeen(
  store: Store,
  { workspaceId, email }: Person,
  proposalId: number,
): Promise<number[]> {
  const rows = await store.read.revisionView.findMany({
    where: { workspaceId, proposalId, email },
    orderBy: { revision: "asc" },
  });
  return rows.map((row) => row.revision);
}
