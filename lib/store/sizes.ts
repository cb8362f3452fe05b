import type { RevisionContent } from "../core/envelope/revision";
import type { Store } from "./store";

// How large stored texts are, which both databases can say without reading them.

/** For a row of Revision. */
export const REVISION_BYTES_SQL = `octet_length("envelope") + octet_length("changes") + octet_length("evidence") + COALESCE(octet_length("sealed"), 0)`;

/** The size of each proposal's largest revision. */
export async function revisionSizes(store: Store, workspaceId: number, ids: number[]): Promise<Map<number, number>> {
  const rows = await store.query<{ id: number; bytes: number }>(
    store.read,
    `SELECT "proposalId" AS "id", MAX(${REVISION_BYTES_SQL}) AS "bytes" FROM "Revision"
     WHERE "workspaceId" = ? AND "proposalId" IN (SELECT CAST(value AS INTEGER) FROM (${store.listSql}) AS wanted)
     GROUP BY "proposalId"`,
    [workspaceId, JSON.stringify(ids)],
  );
  return new Map(rows.map(({ id, bytes }) => [id, bytes]));
}

export async function contentSizes(store: Store, workspaceId: number, hashes: string[]): Promise<Map<string, number>> {
  const rows = await store.query<{ hash: string; bytes: number }>(
    store.read,
    `SELECT "hash", octet_length("text") AS "bytes" FROM "Content"
     WHERE "workspaceId" = ? AND "hash" IN (${store.listSql})`,
    [workspaceId, JSON.stringify(hashes)],
  );
  return new Map(rows.map(({ hash, bytes }) => [hash, bytes]));
}

/** Working on a revision of this size holds up other requests for a noticeable time. */
export const LARGE_REVISION = 200_000;

export function bytesOf({ envelope, changes, evidence, sealed }: RevisionContent): number {
  return envelope.length + changes.length + evidence.length + (sealed?.length ?? 0);
}
