import { successOf } from "../core/lifecycle/execution";
import { dueAt, type Proposal } from "../core/lifecycle/proposal";
import { storable } from "../core/text";
import { MINUTE } from "../core/time";
import { bucketKeyOf, labelOf } from "./buckets";
import type { Db, SqlValue } from "./database";
import { storedJson } from "./formats/upgrade";
import { placeholders, rowInserter } from "./insert-rows";
import type { Store } from "./store";

const storedProposal = storedJson<Proposal>("proposal");

export function parseState(row: { state: string }): Proposal {
  return storedProposal.read(row.state);
}

const CHANGING = ["status", "state", "bucket", "record", "expiresAt", "dueAt", "nextStepAt"];

export const saveProposals = rowInserter<Proposal>(
  "Proposal",
  {
    id: (proposal) => proposal.id,
    status: (proposal) => proposal.status,
    state: (proposal) => storedProposal.write(proposal),
    agent: (proposal) => proposal.agent.name,
    tenant: (proposal) => proposal.tenant,
    target: (proposal) => proposal.target,
    bucket: (proposal) => bucketKeyOf(labelOf(proposal)),
    record: ({ revision }) => (revision.recordId === null ? null : recordKey(revision.recordId)),
    key: (proposal) => proposal.key,
    fingerprint: (proposal) => proposal.fingerprint,
    createdAt: (proposal, database) => database.time(proposal.createdAt),
    expiresAt: (proposal, database) => database.time(proposal.expiresAt),
    nextStepAt: ({ execution: { next } }, database) => next && database.time(next.at),
    dueAt(proposal, database) {
      const due = dueAt(proposal);
      return due === null ? null : database.time(due);
    },
  },
  `ON CONFLICT ("workspaceId", "id") DO UPDATE SET ${CHANGING.map((column) => `"${column}" = excluded."${column}"`)}`,
);

/** Cut to what a PostgreSQL index entry can hold. */
export function recordKey(recordId: string): string {
  return storable(recordId.slice(0, 500));
}

/** A transaction's connection or the store's own, within one workspace. */
export interface Reader {
  store: Store;
  db: Db;
  id: number;
}

export interface StoredProposal {
  proposal: Proposal;
  /** The key of the bucket that counts it, which an older format may have chosen. */
  bucket: string;
}

async function select({ store, db, id }: Reader, idsSql: string, values: SqlValue[]): Promise<StoredProposal[]> {
  const statement = `SELECT "state", "bucket" FROM "Proposal" WHERE "workspaceId" = ? AND "id" IN (${idsSql})`;
  const rows = await store.query<{ state: string; bucket: string }>(db, statement, [id, ...values]);
  return rows.map((row) => ({ proposal: parseState(row), bucket: row.bucket }));
}

export async function loadById(workspace: Reader, ids: number[]): Promise<StoredProposal[]> {
  return ids.length === 0 ? [] : select(workspace, placeholders(ids.length), ids);
}

/** The newest proposal for each value: one index probe each, however many share it. */
export async function loadLatest(
  workspace: Reader,
  column: "key" | "fingerprint",
  values: string[],
): Promise<StoredProposal[]> {
  if (values.length === 0) return [];
  const newest = `SELECT MAX("id") FROM "Proposal" WHERE "workspaceId" = ? AND "${column}" = wanted.column1`;
  return select(workspace, `SELECT (${newest}) FROM (VALUES ${placeholders(values.length, "(?)")}) AS wanted`, [
    workspace.id,
    ...values,
  ]);
}

/** Long enough that failing proposals take no time from the others, and short enough to notice a repair. */
const PAUSE_AFTER_FAILURE = MINUTE;

/** Sends a proposal that background work failed on to the back of its queue, or it would stay first for good. */
export async function postpone(
  store: Store,
  key: { workspaceId: number; id: number },
  column: "dueAt" | "nextStepAt",
): Promise<void> {
  const now = store.clock.now();
  const where = { workspaceId: key.workspaceId, id: key.id, [column]: { lte: new Date(now) } };
  await store.transaction((db) =>
    db.proposal.updateMany({ where, data: { [column]: new Date(now + PAUSE_AFTER_FAILURE) } }),
  );
}

const IDS_PER_QUERY = 500;

/** As last committed, by number. */
export async function readProposals(store: Store, workspaceId: number, ids: number[]): Promise<Map<number, Proposal>> {
  const wanted = [...new Set(ids)];
  const found = new Map<number, Proposal>();
  for (let start = 0; start < wanted.length; start += IDS_PER_QUERY) {
    const some = await loadById({ store, db: store.read, id: workspaceId }, wanted.slice(start, start + IDS_PER_QUERY));
    for (const { proposal } of some) found.set(proposal.id, proposal);
  }
  return found;
}

/** Undos of one proposal share this in place of an idempotency key, so only one is open at a time. */
export function undoKeyOf(id: number): string {
  return `undo ${id}`;
}

/** The latest proposal to undo this one. */
export async function findUndo(store: Store, workspaceId: number, proposal: Proposal): Promise<Proposal | undefined> {
  if (!successOf(proposal)?.writtenHash) return undefined;
  const [found] = await loadLatest({ store, db: store.read, id: workspaceId }, "key", [undoKeyOf(proposal.id)]);
  return found?.proposal;
}
