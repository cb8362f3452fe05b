import { z } from "zod";
import type { Person } from "../core/actor";
import { recordLabel } from "../core/envelope/title";
import { name, optional, parseInput, text } from "../core/fields";
import { requirePermission } from "../core/permissions";
import { summaryOf } from "../core/view/summary";
import { proposalsAbout } from "../inbox/related";
import { page, pageCursor } from "../store/paging";
import type { Store } from "../store/store";
import { timelineOf, viewContextOf } from "../views/present";
import { currentSnapshot } from "../workspace/snapshot";

const PROPOSALS_SHOWN = 20;

const activityInput = z.object({
  type: optional(text.max(1_000)),
  id: text.min(1, "Name a record.").max(1_000),
  tenant: optional(name),
  cursor: pageCursor,
});

/** Every proposal for one record, row or file, newest first, each with what happened to it. */
export async function recordActivity(store: Store, person: Person, input: unknown) {
  requirePermission(person, "read");
  const { type, id, tenant = null, cursor } = parseInput(activityInput, input);
  const { workspaceId } = person;
  const label = recordLabel({ affected_record: { type, id } }) ?? id;
  const context = viewContextOf(store, await currentSnapshot(store, workspaceId));
  const found = await proposalsAbout(
    store,
    { workspaceId, tenant, before: cursor },
    { id, label },
    type ? [{ type, id }] : [],
  );
  const { items, next_cursor } = page(found, PROPOSALS_SHOWN, (proposal) => proposal.id);
  const entries = items.map(async (proposal) => ({
    proposal: summaryOf(proposal, context),
    timeline: await timelineOf(store, workspaceId, proposal.id),
  }));
  return { label, tenant, items: await Promise.all(entries), next_cursor };
}

export type RecordActivity = Awaited<ReturnType<typeof recordActivity>>;
