import type { Actor, Door } from "../core/actor";
import { spliceJson } from "../core/json/stringify";
import { successOf } from "../core/lifecycle/execution";
import type { Proposal } from "../core/lifecycle/proposal";
import { type CommentView, detailOf, executionOf, shownAttempt } from "../core/view/detail";
import type { ViewContext } from "../core/view/summary";
import { toAuditEvent } from "../store/chain";
import { findUndo } from "../store/proposals";
import { findContent } from "../store/revisions";
import type { Store } from "../store/store";
import type { Loaded } from "../workspace/loaded";
import { contentOf } from "../workspace/loaded";
import type { Snapshot } from "../workspace/snapshot";
import { isWithheldFrom } from "./withheld";

export function viewContextOf(store: Store, { roster, policy, slug }: Snapshot, door?: Door): ViewContext {
  return { roster, policy, door, url: `${store.url}/w/${slug}` };
}

const NOTHING = "[]";

/**
 * A `ProposalView` as JSON text, with what this reader may have of it. Stored text is spliced in unparsed, which is both
 * fast and exact.
 */
export async function present(store: Store, reader: Actor, loaded: Loaded, door?: Door): Promise<string> {
  const { proposal, snapshot } = loaded;
  const { envelope, changes, evidence } = await contentOf(store, loaded);
  const withheld = isWithheldFrom(reader, proposal, snapshot.policy);
  const detail = detailOf(proposal, viewContextOf(store, snapshot, door));
  const comments = proposal.comments > 0 ? JSON.stringify(await commentsOn(store, loaded)) : "[]";

  const execution = await presentExecution(store, snapshot.id, proposal);
  return spliceJson(JSON.stringify(withheld ? { ...detail, record: null, withheld } : detail), {
    envelope,
    changes: withheld ? NOTHING : changes,
    evidence: withheld ? NOTHING : evidence,
    drift: withheld ? NOTHING : await driftOf(store, loaded),
    execution,
    comments,
  });
}

export async function presentExecution(store: Store, workspaceId: number, proposal: Proposal): Promise<string> {
  const attempt = shownAttempt(proposal);
  if (!attempt) return "null";
  const resultHash = attempt.report?.resultHash;
  const result = resultHash ? await findContent(store, workspaceId, resultHash) : undefined;
  const undo = await findUndo(store, workspaceId, proposal);
  return spliceJson(JSON.stringify(executionOf(proposal, attempt, undo && successOf(undo) ? undo.id : null)), {
    result: result ?? "null",
  });
}

async function commentsOn(store: Store, { proposal, snapshot }: Loaded): Promise<CommentView[]> {
  const events = await timelineOf(store, snapshot.id, proposal.id);
  return events
    .filter((event) => event.type === "proposal.commented")
    .map(({ data, at, actor }) => ({ text: data.text, at, by: actor, revision: data.revision }));
}

export async function timelineOf(store: Store, workspaceId: number, proposalId: number) {
  const rows = await store.read.event.findMany({ where: { workspaceId, proposalId }, orderBy: { seq: "asc" } });
  return rows.map(toAuditEvent);
}

/** The rows that made a proposal stale, as JSON text. */
export async function driftOf(store: Store, { proposal, snapshot }: Loaded): Promise<string> {
  return (proposal.driftHash && (await findContent(store, snapshot.id, proposal.driftHash))) || NOTHING;
}
