import DataLoader from "dataloader";
import type { RevisionContent } from "../core/envelope/revision";
import type { Db } from "../store/database";
import { perStore, type Store } from "../store/store";

export interface RevisionKey {
  workspaceId: number;
  proposalId: number;
  number: number;
}

/** Small, because each may hold megabytes. */
const REVISIONS_PER_QUERY = 32;

async function findRevisions(db: Db, keys: readonly RevisionKey[]) {
  const among = (field: keyof RevisionKey) => ({ in: [...new Set(keys.map((key) => key[field]))] });
  const rows = await db.revision.findMany({
    where: { workspaceId: among("workspaceId"), proposalId: among("proposalId"), number: among("number") },
  });
  return keys.map(({ workspaceId, proposalId, number }) =>
    rows.find((row) => row.proposalId === proposalId && row.number === number && row.workspaceId === workspaceId),
  );
}

const loaderOf = perStore(
  "revision-loader",
  (store) =>
    new DataLoader((keys: readonly RevisionKey[]) => findRevisions(store.read, keys), {
      cache: false,
      maxBatchSize: REVISIONS_PER_QUERY,
    }),
);

export async function findRevision(store: Store, key: RevisionKey): Promise<RevisionContent | undefined> {
  const row = await loaderOf(store).load(key);
  return (
    row && { id: row.id, envelope: row.envelope, changes: row.changes, evidence: row.evidence, target: row.target }
  );
}

export async function loadRevision(store: Store, key: RevisionKey): Promise<RevisionContent> {
  const content = await findRevision(store, key);
  if (!content) throw new Error(`Revision ${key.number} of proposal ${key.proposalId} is missing`);
  return content;
}

export async function findContent(store: Store, workspaceId: number, hash: string): Promise<string | undefined> {
  const row = await store.read.content.findUnique({ where: { workspaceId_hash: { workspaceId, hash } } });
  return row?.text;
}
