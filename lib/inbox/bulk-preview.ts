import { setImmediate as nextTurn } from "node:timers/promises";
import type { Person } from "../core/actor";
import { identityOf, sameIdentity } from "../core/actor";
import { closedObject, listOf, note, oneOf, optional, parseInput, revisionHash } from "../core/fields";
import { quorumsAreMet, standingApprovals } from "../core/lifecycle/approvals";
import { whyCannotDecide, whyNotInBulk } from "../core/lifecycle/decide";
import { successOf } from "../core/lifecycle/execution";
import { noSuchProposal, refuseForStatus } from "../core/lifecycle/guards";
import type { Proposal } from "../core/lifecycle/proposal";
import { STATUSES } from "../core/lifecycle/status";
import { LIMITS } from "../core/limits";
import { requirePermission } from "../core/permissions";
import { commitOf } from "../core/targets/commit";
import type { BulkItem, BulkLine, BulkMove, ShownAction } from "../core/view/bulk";
import { actionAsLine, BULK_MOVES, BULK_STATUSES, groupNameOf } from "../core/view/bulk";
import { rowPositions } from "../proposals/inputs";
import { whyCannotRevise } from "../proposals/revise";
import { untickedNames } from "../proposals/row-choices";
import { positiveInt } from "../store/paging";
import { readProposals } from "../store/proposals";
import { currentRevisionKey, envelopeForRules, loadRevision } from "../store/revisions";
import { LARGE_REVISION, revisionSizes } from "../store/sizes";
import type { Store } from "../store/store";
import type { Loaded } from "../workspace/loaded";
import { currentSnapshot } from "../workspace/snapshot";
import { catchUpDue } from "../writer/catch-up";
import { relatedTo } from "./related";

export const bulkInput = closedObject({
  move: oneOf(BULK_MOVES),
  items: listOf(
    closedObject({ id: positiveInt, hash: revisionHash, status: oneOf(STATUSES), leave_out: rowPositions }),
    LIMITS.bulk,
  ),
  reason: optional(note),
});

const OPEN_ITS_CARD = "Approve it from its card.";

function whyLeftOut(move: BulkMove, item: BulkItem, loaded: Loaded, person: Person): string | null {
  const { proposal, snapshot } = loaded;
  if (proposal.revision.hash !== item.hash) return "It has been revised since it was listed.";
  if (proposal.status !== item.status || !BULK_STATUSES[move].includes(item.status))
    return refuseForStatus(proposal).message;
  if (move === "renew") return successOf(proposal) ? "It did run." : whyCannotRevise(loaded);
  if (move !== "approve") return null;
  const hasApproved = standingApprovals(proposal, snapshot).some(({ by }) => sameIdentity(by, identityOf(person)));
  if (hasApproved && !quorumsAreMet(proposal, snapshot)) return "You have approved. It needs someone else too.";
  return whyCannotDecide(person, "approve", proposal, snapshot) ?? whyNotInBulk(proposal);
}

/** An approval shows each action, so it passes over what cannot be shown in a line, and what is like a rejected one. */
async function showAction(
  store: Store,
  person: Person,
  proposal: Proposal,
  bytes: number,
): Promise<ShownAction | string> {
  if (bytes >= LARGE_REVISION) return "It is too large for a table.";
  if (proposal.follows?.as === "undo") return "An undo gives each row its own values, which do not fit in a table.";
  if (proposal.follows?.as === "possible_duplicate") return `It may repeat #${proposal.follows.id}.`;
  const envelope = envelopeForRules(await loadRevision(store, currentRevisionKey(person.workspaceId, proposal)));
  const related = await relatedTo(store, person.workspaceId, proposal, envelope.changes ?? []);
  const rejected = related.find(({ status }) => status === "rejected");
  if (rejected) return `#${rejected.id} was for the same ${rejected.shares}, and was rejected.`;

  const unticked = await untickedNames(store, person, proposal);
  const line = actionAsLine(envelope, unticked, proposal.revision.isRead);
  return typeof line === "string" ? line : { ...line, sameRecord: related.map(({ id }) => id) };
}

/** What a move would do with each of the ticked proposals, as they stand now. The move itself goes by this too. */
export async function previewBulk(store: Store, person: Person, input: unknown): Promise<BulkLine[]> {
  requirePermission(person, "decide");
  const { move, items } = parseInput(bulkInput, input);
  const { workspaceId } = person;
  const ids = items.map(({ id }) => id);
  await catchUpDue(store, workspaceId);
  const snapshot = await currentSnapshot(store, workspaceId);
  const proposals = await readProposals(store, workspaceId, ids);
  const sizes = await revisionSizes(store, workspaceId, ids);

  const lines: BulkLine[] = [];
  for (const [index, item] of items.entries()) {
    const proposal = proposals.get(item.id);
    if (!proposal) throw noSuchProposal();
    const why = whyLeftOut(move, item, { proposal, snapshot }, person);
    const shown =
      !why && move === "approve" ? await showAction(store, person, proposal, sizes.get(item.id) ?? 0) : null;
    lines.push({
      id: item.id,
      title: proposal.revision.title,
      group: groupNameOf(proposal.agent.name, proposal.target, proposal.revision.operation),
      runsOnServer: commitOf(proposal, snapshot.policy) === "auto",
      ...(typeof shown === "string"
        ? { leftOutBecause: `${shown} ${OPEN_ITS_CARD}`, shown: null }
        : { leftOutBecause: why, shown }),
    });
    // SQLite answers without ever yielding.
    if (index % 50 === 49) await nextTurn();
  }
  return lines;
}
