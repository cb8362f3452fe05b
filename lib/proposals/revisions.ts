import DataLoader from "dataloader";
import type { RevisionContent } from "../core/envelope/revision";
import { placeholders } from "../store/insert-rows";
import { perStore, type Store } from "../store/store";

export interface RevisionKey {
  workspaceId: number;
  proposalId: number;
  number: number;
}

/** Small, because each may hold megabytes. */
const REVISIONS_PER_QUERY = 32;

/** Plain SQL, because each answer about a proposal waits for it. */
async function findRevisions(store: Store, keys: readonly RevisionKey[]) {
  const wanted = placeholders(keys.length, `(${placeholders(4, "CAST(? AS INTEGER)")})`);
  const rows = await store.query<RevisionContent & { position: number }>(
    store.read,
    `SELECT wanted.column1 AS "position", "id", "envelope", "changes", "evidence", "target", "sealed"
     FROM (VALUES ${wanted}) AS wanted CROSS JOIN "Revision"
     WHERE "workspaceId" = wanted.column2 AND "proposalId" = wanted.column3 AND "number" = wanted.column4`,
    keys.flatMap(({ workspaceId, proposalId, number }, position) => [position, workspaceId, proposalId, number]),
  );
  const found = new Map(rows.map(({ position, ...content }) => [position, content]));
  return keys.map((_key, position) => found.get(position));
}

const loaderOf = perStore(
  "revision-loader",
  (store) =>
    new DataLoader((keys: readonly RevisionKey[]) => findRevisions(store, keys), {
      cache: false,
      maxBatchSize: REVISIONS_PER_QUERY,
    }),
);

export function findRevision(store: Store, key: RevisionKey): Promise<RevisionContent | undefined> {
  return loaderOf(store).load(key);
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
