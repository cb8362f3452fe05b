import type { Actor } from "../core/actor";
import { spliceJson } from "../core/json/stringify";
import { noSuchProposal } from "../core/lifecycle/guards";
import type { Reference } from "../core/lifecycle/reference";
import { canSee, withinTenant } from "../core/lifecycle/visibility";
import { requirePermission } from "../core/permissions";
import { Refusal } from "../core/refusal";
import { loadProposal } from "../proposals/get";
import { hashedEventText, typedDataOf } from "../store/chain";
import type { Store } from "../store/store";
import { present } from "../views/present";
import { isWithheldFrom } from "../views/withheld";
import { makesRevision, withContents } from "./contents";

/**
 * Everything about one proposal, as JSON text: its revisions with their evidence, and its events with their
 * attachments.
 */
export async function readBundle(store: Store, actor: Actor, reference: Reference): Promise<string> {
  requirePermission(actor, "readBundle");
  const loaded = await loadProposal(store, actor, reference);
  const { proposal, snapshot } = loaded;
  const isAuditor = actor.type === "agent" && actor.scopes.includes("audit:read") && withinTenant(actor, proposal);
  if (!isAuditor && !canSee(actor, proposal)) throw noSuchProposal();
  if (isWithheldFrom(actor, proposal, snapshot.policy)) {
    throw new Refusal(
      "forbidden",
      "A bundle holds the rows that were read, so its capability must name this agent in agents.",
    );
  }

  const rows = await store.read.event.findMany({
    where: { workspaceId: snapshot.id, proposalId: proposal.id },
    orderBy: { seq: "asc" },
  });
  const [revisions, events, decisions, rechecks]: [string[], string[], string[], string[]] = [[], [], [], []];
  for await (const entries of withContents(store, rows, makesRevision, { outcomes: false })) {
    for (const {
      event,
      extras: { content, ...extras },
      hashes: { revision, hash } = {},
    } of entries) {
      const text = hashedEventText(snapshot.slug, event, extras);
      if (content) revisions.push(spliceJson(JSON.stringify({ revision, hash }), { content }));
      if (/approv|reject|changes_requested/.test(event.type)) decisions.push(text);
      if ("rechecks" in typedDataOf(event).data) rechecks.push(text);
      events.push(text);
    }
  }
  const receipts = proposal.execution.attempts.flatMap(({ receipt, revision, hash }) =>
    receipt ? { ...receipt, revision, hash } : [],
  );
  return spliceJson(JSON.stringify({ id: proposal.id, receipts }), {
    proposal: await present(store, actor, loaded),
    revisions: `[${revisions}]`,
    decisions: `[${decisions}]`,
    rechecks: `[${rechecks}]`,
    events: `[${events}]`,
  });
}
