import type { Person } from "../core/actor";
import { identityOf, sameIdentity } from "../core/actor";
import { shortDigest } from "../core/digest";
import type { Change } from "../core/envelope/changes";
import { planSchema } from "../core/envelope/plan";
import { parseStored } from "../core/json/parse";
import { spliceJson, stringifyJson } from "../core/json/stringify";
import { quorumsAreMet, standingApprovals } from "../core/lifecycle/approvals";
import { whyCannotDecide } from "../core/lifecycle/decide";
import { successOf } from "../core/lifecycle/execution";
import type { Proposal } from "../core/lifecycle/proposal";
import type { Reference } from "../core/lifecycle/reference";
import { rowChoicesOf, whyCannotChooseRows } from "../core/lifecycle/row-choices";
import { REVISABLE, TURNED_DOWN } from "../core/lifecycle/status";
import { whyForbidden } from "../core/permissions";
import type { Drift } from "../core/targets/staging";
import type { Card, CardStatus } from "../core/view/card";
import { compareChanges } from "../core/view/compare-changes";
import { movedChoices } from "../core/view/rows";
import { getProposal } from "../proposals/get";
import { presenceOf } from "../proposals/presence";
import { whyCannotRevise } from "../proposals/revise";
import { untickedNames } from "../proposals/row-choices";
import { RETARGETED_SINCE, undoableParts } from "../proposals/stage";
import { findUndo } from "../store/proposals";
import { currentRevisionKey, envelopeForRules, loadRevision, readPartsOf } from "../store/revisions";
import type { Store } from "../store/store";
import { findTarget } from "../targets/find";
import { traitsOf } from "../targets/registry";
import type { Target } from "../targets/target";
import { driftOf, present, timelineOf } from "../views/present";
import type { Loaded } from "../workspace/loaded";
import { contentOf } from "../workspace/loaded";
import { catchUpDue } from "../writer/catch-up";
import { mentionOf, relatedTo } from "./related";
import { revisionsSeen } from "./revision-views";

/** A `Card` as JSON text. */
export async function readCard(store: Store, person: Person, reference: Reference): Promise<string> {
  const found = await getProposal(store, person, reference);
  const loaded = { ...found, content: await contentOf(store, found) };
  const { proposal, snapshot, content } = loaded;
  const { action, changes = [], plan, metadata, ...stated } = envelopeForRules(content);
  const approvals = proposal.status === "pending" ? standingApprovals(proposal, snapshot) : proposal.approvals;
  const hasApproved = approvals.some((approval) => sameIdentity(approval.by, identityOf(person)));
  const awaitsOthers = hasApproved && !quorumsAreMet(proposal, snapshot);
  const seen = await revisionsSeen(store, person, proposal.id);

  // The settings may since have given its name to another kind, which could not read its plan.
  const isSameKind = snapshot.policy.targets.get(proposal.target)?.kind === proposal.revision.kind;
  const target = content.sealed && isSameKind ? findTarget(store, snapshot, proposal.target) : undefined;
  const sealed = content.sealed ?? "";
  const withdrawn = target?.withdraws?.(sealed);

  // So that none of its neighbours is named as open when it has expired.
  await catchUpDue(store, snapshot.id);
  const card: Omit<Card, "proposal" | "earlier" | "editableAction"> = {
    version: await versionOf(store, loaded, person),
    traits: traitsOf(proposal.revision.kind),
    stated,
    plan: planSchema.safeParse(plan).data ?? null,
    withdraws: withdrawn ? mentionOf((await getProposal(store, person, withdrawn)).proposal) : null,
    ...(await undoStateOf(store, loaded, target)),
    timeline: await timelineOf(store, snapshot.id, proposal.id),
    cannotAct: whyForbidden(person, "decide"),
    cannotApprove:
      whyCannotDecide(person, "approve", proposal, snapshot) ??
      (awaitsOthers ? "You have approved. It needs someone else too." : null),
    cannotRevise: whyCannotRevise(loaded),
    rows: {
      unticked: await untickedNames(store, person, proposal),
      moved:
        proposal.status === "stale" && target?.leaveOut
          ? movedChoices(changes, parseStored(await driftOf(store, loaded)) as Drift[])
          : [],
      untickedBy: othersChoosing(proposal, person),
      lockedBecause: whyCannotChooseRows(proposal, person, snapshot),
      leftOut: target?.leftOut?.(sealed) ?? [],
    },
    hasApproved,
    isUnseen: REVISABLE.includes(proposal.status) && !seen.includes(proposal.revision.number),
    related: await relatedTo(store, snapshot.id, proposal, changes),
  };
  return spliceJson(JSON.stringify(card), {
    proposal: await present(store, person, loaded),
    editableAction: stringifyJson(target?.actionOf?.(sealed) ?? null),
    earlier: await earlierRevision(store, loaded, changes, seen),
  });
}

function othersChoosing({ rowChoices = {} }: Proposal, { email }: Person): string[] {
  return Object.keys(rowChoices)
    .filter((other) => other !== email)
    .sort();
}

async function undoStateOf(
  store: Store,
  loaded: Loaded,
  target: Target | undefined,
): Promise<Pick<Card, "undoneBy" | "cannotUndo">> {
  const { proposal, snapshot } = loaded;
  if (proposal.status !== "executed" || !successOf(proposal)?.writtenHash) return { undoneBy: null, cannotUndo: null };
  const undo = await findUndo(store, snapshot.id, proposal);
  const stands = undo && (successOf(undo) || !TURNED_DOWN.includes(undo.status));
  const sealed = stands && (await loadRevision(store, currentRevisionKey(snapshot.id, undo))).sealed;
  return {
    undoneBy: stands ? { ...mentionOf(undo), isPartial: Boolean(sealed && target?.leftOut?.(sealed).length) } : null,
    cannotUndo: (await undoableParts(store, loaded)) ? null : RETARGETED_SINCE,
  };
}

async function earlierRevision(store: Store, { proposal, snapshot }: Loaded, changes: Change[], seen: number[]) {
  const current = proposal.revision.number;
  if (current === 1) return "null";
  const lastSeen = seen.findLast((number) => number < current);
  const number = lastSeen ?? current - 1;
  const content = await loadRevision(store, { workspaceId: snapshot.id, proposalId: proposal.id, number });
  // What an agent states is in its envelope, and is compared there.
  const compared = proposal.revision.isRead ? compareChanges(readPartsOf(content).changes, changes) : null;
  const about = { revision: number, seen: lastSeen !== undefined, changes: compared };
  return spliceJson(JSON.stringify(about), { envelope: content.envelope });
}

/** Which rows other reviewers have unticked is their own affair, and no reason to read the card again. */
async function versionOf(store: Store, { proposal, snapshot }: Loaded, person: Person): Promise<string> {
  const own = { ...proposal, rowChoices: [rowChoicesOf(proposal, person), othersChoosing(proposal, person)] };
  const undo = await findUndo(store, snapshot.id, proposal);
  return shortDigest(JSON.stringify([own, snapshot.version, undo?.id, undo?.status]));
}

export async function readCardStatus(store: Store, person: Person, reference: Reference): Promise<CardStatus> {
  const loaded = await getProposal(store, person, reference);
  return {
    version: await versionOf(store, loaded, person),
    presence: await presenceOf(store, person.workspaceId, loaded.proposal),
  };
}
