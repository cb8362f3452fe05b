import { numberIn } from "../core/lifecycle/reference";
import { wordsOf } from "../core/text";
import type { Follower } from "../store/follow";
import { eventsBetween, followOnce } from "../store/follow";
import { readProposals } from "../store/proposals";
import type { Store } from "../store/store";
import type { Columns, Position, Window } from "./positions";
import { findByColumns, inOrder } from "./positions";

const EVENTS_AT_ONCE = 250;
const MOST_WORDS = 12_000;
/** PostgreSQL takes at most a megabyte, and normalising can make a text many times longer. */
const MOST_CHARACTERS = 300_000;
const SHORTEST_PREFIX = 3;

/** Keeps the database's full-text index in step with the log, off the write path. */
export const indexer: Follower = {
  cursor: "indexedSeq",
  isLowPriority: true,
  async step(store, { workspaceId, after, head }) {
    const through = Math.min(head, after + EVENTS_AT_ONCE);
    const events = await eventsBetween(store, workspaceId, after, through);
    const ids = events.flatMap(({ type, proposalId }) =>
      type === "proposal.created" || type === "proposal.revised" ? (proposalId ?? []) : [],
    );
    const proposals = await readProposals(store, workspaceId, ids);
    const revisions = await store.query<{ id: number; number: number; searchable: string }>(
      store.read,
      `SELECT "proposalId" AS "id", "number", "searchable" FROM "Revision"
       WHERE "workspaceId" = ? AND "proposalId" IN (SELECT CAST(value AS INTEGER) FROM (${store.listSql}) AS wanted)`,
      [workspaceId, JSON.stringify(ids)],
    );
    const entries = revisions.flatMap(({ id, number, searchable }) => {
      const proposal = proposals.get(id);
      if (proposal?.revision.number !== number) return [];
      const { revision, target, agent } = proposal;
      const text = [
        revision.title,
        revision.record,
        revision.goal,
        target,
        revision.operation,
        agent.name,
        searchable,
      ].join(" ");
      return {
        id,
        words: [...new Set(wordsOf(text.normalize("NFKC").slice(0, MOST_CHARACTERS)))].slice(0, MOST_WORDS),
      };
    });
    return { through, save: ({ db }) => store.search.save(db, workspaceId, entries) };
  },
};

/** Newest first. The last word may be unfinished, and a number or a handle also finds the proposal that has it. */
export async function search(store: Store, window: Window, typed: string, columns: Columns): Promise<Position[]> {
  await followOnce(store, indexer, window.workspaceId);
  const number = numberIn(typed);
  const byNumber = number ? await findByColumns(store, window, { ...columns, id: number }) : [];
  const words = number && !/^\d+$/.test(typed.trim()) ? [] : wordsOf(typed);
  const isPrefix = (words.at(-1)?.length ?? 0) >= SHORTEST_PREFIX;
  const byWords = words.length > 0 ? await store.search.find({ ...window, words, isPrefix, columns }) : [];
  const ids = new Set([...byNumber, ...byWords].map(({ id }) => id));
  return [...ids]
    .map((id) => ({ id, expiresAt: 0 }))
    .sort(inOrder("newest"))
    .slice(0, window.limit);
}
