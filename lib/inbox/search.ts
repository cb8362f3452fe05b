import { batchesOf } from "../core/batches";
import { searchableIn } from "../core/envelope/searchable";
import { FORMAT } from "../core/format";
import type { Proposal } from "../core/lifecycle/proposal";
import { numberIn } from "../core/lifecycle/reference";
import { Refusal } from "../core/refusal";
import { indexWordsOf, queryWordsOf } from "../core/search-words";
import type { Follower } from "../store/follow";
import { eventsBetween, followOnce } from "../store/follow";
import { readProposals } from "../store/proposals";
import type { RevisionKey } from "../store/revisions";
import { envelopeForRules, loadRevision, readPartsOf } from "../store/revisions";
import type { SearchEntry } from "../store/search/dialect";
import { revisionSizes } from "../store/sizes";
import type { Store } from "../store/store";
import type { Columns, Position, Window } from "./positions";
import { findByColumns, inOrder } from "./positions";

const EVENTS_AT_ONCE = 250;
/** PostgreSQL takes at most a megabyte of words, and normalising can make a text many times longer. */
const MOST_BYTES = 900_000;
const BYTES_BESIDE_A_WORD = 5;
const SHORTEST_PREFIX = 3;

function wordsToIndex({ revision, target, agent }: Proposal, searchable: string): string[] {
  const text = [revision.title, revision.record, revision.goal, target, revision.operation, agent.name, searchable];
  let bytes = 0;
  return [...new Set(indexWordsOf(text.join(" ").normalize("NFKC").slice(0, MOST_BYTES)))].filter((word) => {
    bytes += Buffer.byteLength(word) + BYTES_BESIDE_A_WORD;
    return bytes <= MOST_BYTES;
  });
}

/** An older format chose less of a revision to search, so that is worked out again. */
async function searchableOf(store: Store, key: RevisionKey, stored: { format: number; searchable: string }) {
  if (stored.format === FORMAT) return stored.searchable;
  try {
    const content = await loadRevision(store, key);
    return searchableIn(envelopeForRules(content), readPartsOf(content).evidence);
  } catch (error) {
    // A damaged revision must not stop the indexing of those after it.
    if (error instanceof Refusal) return stored.searchable;
    throw error;
  }
}

/** Keeps the database's full-text index in step with the log, off the write path. */
export const indexer: Follower = {
  cursor: "indexedSeq",
  isLowPriority: true,
  async step(store, { workspaceId, after, head }) {
    const events = await eventsBetween(store, workspaceId, after, Math.min(head, after + EVENTS_AT_ONCE));
    const revised = events.map(({ type, proposalId }) =>
      type === "proposal.created" || type === "proposal.revised" ? (proposalId ?? 0) : 0,
    );
    const sizes = await revisionSizes(store, workspaceId, revised);
    const [ids = []] = batchesOf(revised, (id) => sizes.get(id) ?? 0, EVENTS_AT_ONCE);
    const through = ids.length < events.length ? after + ids.length : Math.min(head, after + EVENTS_AT_ONCE);

    const proposals = await readProposals(store, workspaceId, ids);
    const revisions = await store.query<{ id: number; number: number; format: number; searchable: string }>(
      store.read,
      `SELECT "proposalId" AS "id", "number", "format", "searchable" FROM "Revision" AS latest
       WHERE "workspaceId" = ? AND "proposalId" IN (SELECT CAST(value AS INTEGER) FROM (${store.listSql}) AS wanted)
       AND "number" = (SELECT MAX("number") FROM "Revision" WHERE "workspaceId" = latest."workspaceId" AND "proposalId" = latest."proposalId")`,
      [workspaceId, JSON.stringify(ids)],
    );
    const entries: SearchEntry[] = [];
    for (const { id, number, ...stored } of revisions) {
      const proposal = proposals.get(id);
      const searchable = await searchableOf(store, { workspaceId, proposalId: id, number }, stored);
      if (proposal) entries.push({ id, words: wordsToIndex(proposal, searchable) });
    }
    return { through, save: ({ db }) => store.search.save(db, workspaceId, entries) };
  },
};

/** Newest first. The last word may be unfinished, and a number or a handle also finds the proposal that has it. */
export async function search(store: Store, window: Window, typed: string, columns: Columns): Promise<Position[]> {
  await followOnce(store, indexer, window.workspaceId);
  const number = numberIn(typed);
  const byNumber = number ? await findByColumns(store, window, { ...columns, id: number }) : [];
  const words = number && !/^\d+$/.test(typed.trim()) ? [] : queryWordsOf(typed);
  const isPrefix = (words.at(-1)?.length ?? 0) >= SHORTEST_PREFIX;
  const byWords = words.length > 0 ? await store.search.find({ ...window, words, isPrefix, columns }) : [];
  const ids = new Set([...byNumber, ...byWords].map(({ id }) => id));
  return [...ids]
    .map((id) => ({ id, expiresAt: 0 }))
    .sort(inOrder("newest"))
    .slice(0, window.limit);
}
