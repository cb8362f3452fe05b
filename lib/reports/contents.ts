import { LRUCache } from "lru-cache";
import { batchesOf } from "../core/batches";
import { hashedTextOf, type RevisionContent } from "../core/envelope/revision";
import { isAbout } from "../core/event";
import { spliceJson } from "../core/json/stringify";
import type { Proposal } from "../core/lifecycle/proposal";
import { decisionView } from "../core/view/summary";
import { typedDataOf } from "../store/chain";
import type { Row } from "../store/database";
import { readProposals } from "../store/proposals";
import { findContent, findRevision } from "../store/revisions";
import { contentSizes, revisionSizes } from "../store/sizes";
import type { Store } from "../store/store";
import { presentExecution } from "../views/present";
import { altered } from "./chain-check";

const EVENTS_AT_ONCE = 32;

/** What an event's hashes stand for, each as JSON text. */
interface Extras {
  /** The text behind `data.hash`. */
  content?: string;
  /** The text behind `data.content_hash`. */
  attachment?: string;
  /** Where the proposal stands now, which may be later than the exported range. */
  outcome?: string;
}

export interface Entry {
  event: Row.Event;
  extras: Extras;
  hashes?: Hashes;
}

export interface Hashes {
  revision?: number;
  hash?: string;
  content_hash?: string;
}

export function hashesIn(row: Row.Event): Hashes {
  const event = typedDataOf(row);
  const content_hash = "content_hash" in event.data ? event.data.content_hash : undefined;
  return isAbout(event, "proposal")
    ? { revision: event.data.revision, hash: event.data.hash, content_hash }
    : { content_hash };
}

export function makesRevision({ type }: Row.Event): boolean {
  return type === "proposal.created" || type === "proposal.revised";
}

type Wanted = (event: Row.Event, hash: string) => boolean;

/** A revision goes with its first mention in an export, and with its approval, so that line stands alone. */
export function firstMentionsAndApprovals(): Wanted {
  const mentioned = new LRUCache<string, true>({ max: 50_000 });
  return (event, hash) => {
    const isFirst = !mentioned.has(hash);
    mentioned.set(hash, true);
    return isFirst || event.type === "proposal.approved";
  };
}

/** Joins events to their contents, holding only a few megabytes of them at a time. */
export async function* withContents(
  store: Store,
  events: Row.Event[],
  wanted: Wanted,
  options: { outcomes: boolean },
): AsyncGenerator<Entry[]> {
  const workspaceId = events[0]?.workspaceId ?? 0;
  const ids = events.flatMap((event) => event.proposalId ?? []);
  const all = events.map((event) => ({ event, hashes: hashesIn(event) }));
  const proposals = await readProposals(store, workspaceId, ids);
  const revisionBytes = await revisionSizes(store, workspaceId, ids);
  const contentBytes = await contentSizes(
    store,
    workspaceId,
    all.flatMap(({ hashes }) => hashes.content_hash ?? []),
  );
  const sizeOf = ({ event, hashes }: (typeof all)[number]) =>
    (revisionBytes.get(event.proposalId ?? 0) ?? 0) + (contentBytes.get(hashes.content_hash ?? "") ?? 0);

  for (const batch of batchesOf(all, sizeOf, EVENTS_AT_ONCE)) {
    yield await Promise.all(
      batch.map(async ({ event, hashes }) => {
        const { proposalId } = event;
        const { revision: number, hash, content_hash } = hashes;
        const proposal = proposals.get(proposalId ?? 0);
        const extras: Extras = {};
        if (proposal && number && hash && wanted(event, hash)) {
          const content = await findRevision(store, { workspaceId, proposalId: proposal.id, number });
          if (content) extras.content = textOf(event, content, proposal);
          if (options.outcomes) extras.outcome = await outcomeOf(store, workspaceId, proposal);
        }
        const attachment = content_hash && (await findContent(store, workspaceId, content_hash));
        if (attachment) extras.attachment = attachment;
        return { event, extras, hashes };
      }),
    );
  }
}

function textOf(event: Row.Event, content: RevisionContent, proposal: Proposal): string {
  try {
    return hashedTextOf(content, proposal);
  } catch {
    throw altered(event.seq, `the stored revision of proposal ${proposal.id} is no longer JSON`);
  }
}

async function outcomeOf(store: Store, workspaceId: number, proposal: Proposal): Promise<string> {
  const { status, revision, approvals, decision } = proposal;
  const outcome = {
    status,
    revision: revision.number,
    approvals: approvals.map(decisionView),
    decision: decision && decisionView(decision),
  };
  return spliceJson(JSON.stringify(outcome), { execution: await presentExecution(store, workspaceId, proposal) });
}
