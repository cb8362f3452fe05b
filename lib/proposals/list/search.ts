import type { Change } from "../../core/envelope/changes";
import type { RevisionContent } from "../../core/envelope/revision";
import { parseStored } from "../../core/envelope/revision";
import { thingOf } from "../../core/envelope/touched";
import { leavesOf } from "../../core/json/leaves";
import { stringifyJson } from "../../core/json/stringify";
import type { Json } from "../../core/json/value";
import type { Proposal } from "../../core/lifecycle/proposal";
import { numberIn } from "../../core/lifecycle/reference";
import { wordsOf } from "../../core/text";
import type { Follower } from "../../store/follow";
import { eventsBetween, followOnce } from "../../store/follow";
import type { SearchEntry } from "../../store/search";
import type { Store } from "../../store/store";
import { loadRevision } from "../revisions";
import { readProposals } from "../writer/tables";
import type { Columns, Position, Window } from "./positions";
import { findByColumns, inOrder } from "./positions";

const EVENTS_AT_ONCE = 250;
const REVISIONS_AT_ONCE = 32;
const LONGEST_TEXT = 200_000;
const MOST_WORDS = 12_000;
const SHORTEST_PREFIX = 3;

/** Nothing of the action or the changes, which may hold secrets. */
function searchableText({ revision, target, agent }: Proposal, content: RevisionContent): string {
  const { summary, affected_record: record, source_evidence: cited } = Object(parseStored(content.envelope));
  const valuesIn = (value: Json = null) =>
    leavesOf(value).map((leaf) => (typeof leaf.value === "string" ? leaf.value : stringifyJson(leaf.value ?? "")));
  const things = (parseStored(content.changes) as Change[]).map((change) => thingOf(change)?.id);
  const read = content.evidence === "[]" ? [] : valuesIn(parseStored(content.evidence));
  return [
    revision.title,
    revision.record,
    revision.goal,
    target,
    revision.operation,
    agent.name,
    summary,
    valuesIn(record),
    valuesIn(cited),
    things,
    read,
  ]
    .join(" ")
    .slice(0, LONGEST_TEXT);
}

/** Keeps the database's full-text index in step with the log, off the write path. */
export const indexer: Follower = {
  cursor: "indexedSeq",
  isPatient: true,
  async step(store, { workspaceId, after, head }) {
    const through = Math.min(head, after + EVENTS_AT_ONCE);
    const events = await eventsBetween(store, workspaceId, after, through);
    const ids = events.flatMap(({ type, proposalId }) =>
      type === "proposal.created" || type === "proposal.revised" ? (proposalId ?? []) : [],
    );
    const entries: SearchEntry[] = [];
    const proposals = [...(await readProposals(store, workspaceId, ids)).values()];
    // A few at a time, since each may be megabytes.
    for (let start = 0; start < proposals.length; start += REVISIONS_AT_ONCE) {
      const some = proposals.slice(start, start + REVISIONS_AT_ONCE).map(async (proposal) => {
        const content = await loadRevision(store, {
          workspaceId,
          proposalId: proposal.id,
          number: proposal.revision.number,
        });
        return {
          id: proposal.id,
          words: [...new Set(wordsOf(searchableText(proposal, content)))].slice(0, MOST_WORDS),
        };
      });
      entries.push(...(await Promise.all(some)));
    }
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
