import type { RevisionContent } from "../../core/envelope/revision";
import { dueAt, type Proposal } from "../../core/lifecycle/proposal";
import { storable } from "../../core/text";
import type { Row } from "../../store/database";
import { placeholders, rowInserter } from "../../store/insert-rows";
import type { Store } from "../../store/store";
import type { LockedWorkspace } from "../../store/write";
import { shelfKeyOf } from "./shelving";

export function parseState(row: { state: string }): Proposal {
  return JSON.parse(row.state);
}

const CHANGING = ["status", "state", "shelf", "record", "expiresAt", "dueAt", "runAt"];

export const saveProposals = rowInserter<Proposal>(
  "Proposal",
  {
    id: (proposal) => proposal.id,
    status: (proposal) => proposal.status,
    state: (proposal) => JSON.stringify(proposal),
    agent: (proposal) => proposal.agent.name,
    tenant: (proposal) => proposal.tenant,
    target: (proposal) => proposal.target,
    shelf: shelfKeyOf,
    record: ({ revision }) => (revision.recordId === null ? null : recordKey(revision.recordId)),
    key: (proposal) => proposal.key,
    fingerprint: (proposal) => proposal.fingerprint,
    createdAt: (proposal, database) => database.time(proposal.createdAt),
    expiresAt: (proposal, database) => database.time(proposal.expiresAt),
    runAt: ({ runAt }, database) => (runAt === null ? null : database.time(runAt)),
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

export interface StoredRevision {
  proposalId: number;
  number: number;
  hash: string;
  searchable: string;
  content: RevisionContent;
}

export const insertRevisions = rowInserter<StoredRevision>("Revision", {
  proposalId: (revision) => revision.proposalId,
  number: (revision) => revision.number,
  hash: (revision) => revision.hash,
  id: ({ content }) => content.id,
  target: ({ content }) => content.target,
  searchable: (revision) => revision.searchable,
  evidence: ({ content }) => content.evidence,
  changes: ({ content }) => content.changes,
  envelope: ({ content }) => content.envelope,
  sealed: ({ content }) => content.sealed,
});

export const insertTouches = rowInserter<Omit<Row.Touch, "workspaceId">>("Touch", {
  key: (touch) => touch.key,
  proposalId: (touch) => touch.proposalId,
  revision: (touch) => touch.revision,
});

type Reader = Pick<LockedWorkspace, "store" | "db" | "id">;

async function select(workspace: Reader, idsSql: string, values: (string | number)[]): Promise<Proposal[]> {
  const statement = `SELECT "state" FROM "Proposal" WHERE "workspaceId" = ? AND "id" IN (${idsSql})`;
  const rows = await workspace.store.query<{ state: string }>(workspace.db, statement, [workspace.id, ...values]);
  return rows.map(parseState);
}

export async function loadById(workspace: Reader, ids: number[]): Promise<Proposal[]> {
  return ids.length === 0 ? [] : select(workspace, placeholders(ids.length), ids);
}

/** The newest proposal for each value: one index probe each, however many share it. */
export async function loadLatest(
  workspace: LockedWorkspace,
  column: "key" | "fingerprint",
  values: string[],
): Promise<Proposal[]> {
  if (values.length === 0) return [];
  const newest = `SELECT MAX("id") FROM "Proposal" WHERE "workspaceId" = ? AND "${column}" = wanted.column1`;
  return select(workspace, `SELECT (${newest}) FROM (VALUES ${placeholders(values.length, "(?)")}) AS wanted`, [
    workspace.id,
    ...values,
  ]);
}

const IDS_PER_QUERY = 500;

/** As last committed, by number. */
export async function readProposals(store: Store, workspaceId: number, ids: number[]): Promise<Map<number, Proposal>> {
  const wanted = [...new Set(ids)];
  const found = new Map<number, Proposal>();
  for (let start = 0; start < wanted.length; start += IDS_PER_QUERY) {
    const some = await loadById({ store, db: store.read, id: workspaceId }, wanted.slice(start, start + IDS_PER_QUERY));
    for (const proposal of some) found.set(proposal.id, proposal);
  }
  return found;
}
