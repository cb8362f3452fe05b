import { setImmediate as nextTurn } from "node:timers/promises";
import DataLoader from "dataloader";
import { batchesOf } from "../core/batches";
import type { Envelope } from "../core/envelope/envelope";
import type { RevisionContent, SentEnvelope, StagedRevision } from "../core/envelope/revision";
import { acceptedEnvelope } from "../core/envelope/revision";
import { parseStored } from "../core/json/parse";
import type { Proposal } from "../core/lifecycle/proposal";
import type { Staging } from "../core/targets/staging";
import { withStagedChanges } from "../core/targets/staging";
import type { Row } from "./database";
import { upgraded } from "./formats/upgrade";
import { placeholders, rowInserter } from "./insert-rows";
import { revisionSizes } from "./sizes";
import { perStore, type Store } from "./store";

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
    `SELECT wanted.column1 AS "position", "format", "id", "envelope", "changes", "evidence", "target", "sealed"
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
  const row = await store.read.content.findFirst({ where: { workspaceId, hash } });
  return row?.text;
}

export function currentRevisionKey(workspaceId: number, { id, revision }: Proposal): RevisionKey {
  return { workspaceId, proposalId: id, number: revision.number };
}

/** A stored revision's envelope, as it was sent. */
export function sentEnvelopeOf({ envelope, format }: Pick<RevisionContent, "envelope" | "format">): SentEnvelope {
  return acceptedEnvelope(upgraded("envelope", parseStored(envelope), format), envelope);
}

/** What the server read for itself when it staged a revision. */
export function readPartsOf({ changes, evidence, format }: RevisionContent): Pick<Staging, "changes" | "evidence"> {
  return upgraded("staging", { changes: parseStored(changes), evidence: parseStored(evidence) }, format);
}

/** A stored revision's envelope as rules see it. */
export function envelopeForRules(content: RevisionContent): Envelope {
  const { envelope } = sentEnvelopeOf(content);
  return content.sealed === null ? envelope : withStagedChanges(envelope, readPartsOf(content).changes);
}

export interface NewRevision extends Pick<StagedRevision, "hash" | "searchable" | "content"> {
  proposalId: number;
  number: number;
}

export const insertRevisions = rowInserter<NewRevision>("Revision", {
  proposalId: (revision) => revision.proposalId,
  number: (revision) => revision.number,
  hash: (revision) => revision.hash,
  format: ({ content }) => content.format,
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

const READ_AT_ONCE = 64;

/** Each item beside its revision, holding only a few megabytes at a time and letting requests in between. */
export async function* withRevisions<Item>(
  store: Store,
  items: readonly Item[],
  keyOf: (item: Item) => RevisionKey,
): AsyncGenerator<[Item, RevisionContent]> {
  const keys = items.map(keyOf);
  const sizes = await revisionSizes(
    store,
    keys[0]?.workspaceId ?? 0,
    keys.map(({ proposalId }) => proposalId),
  );
  for (const batch of batchesOf(items, (item) => sizes.get(keyOf(item).proposalId) ?? 0, READ_AT_ONCE)) {
    yield* await Promise.all(
      batch.map(async (item): Promise<[Item, RevisionContent]> => [item, await loadRevision(store, keyOf(item))]),
    );
    await nextTurn();
  }
}
