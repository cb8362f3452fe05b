import type { RevisionContent } from "../core/envelope/revision";
import type { Proposal } from "../core/lifecycle/proposal";
import { currentRevisionKey, loadRevision } from "../store/revisions";
import type { Store } from "../store/store";
import type { Snapshot } from "./snapshot";

/** A proposal as a use case left it, with the access and settings that it was read under. */
export interface Loaded {
  proposal: Proposal;
  snapshot: Snapshot;
  /** Of the current revision, when it is at hand. */
  content?: RevisionContent;
}

export async function contentOf(store: Store, { proposal, snapshot, content }: Loaded): Promise<RevisionContent> {
  return content ?? loadRevision(store, currentRevisionKey(snapshot.id, proposal));
}
