import { identityOf, type Person, sameIdentity } from "../core/actor";
import { shortDigest } from "../core/digest";
import { planSchema } from "../core/envelope/plan";
import { spliceJson } from "../core/json/stringify";
import { quorumsAreMet } from "../core/lifecycle/approvals";
import { whyCannotDecide } from "../core/lifecycle/decide";
import type { Proposal } from "../core/lifecycle/proposal";
import type { Reference } from "../core/lifecycle/reference";
import { REVISABLE } from "../core/lifecycle/status";
import { whyForbidden } from "../core/permissions";
import type { Card, CardStatus } from "../core/view/card";
import { getProposal } from "../proposals/get";
import { presenceOf } from "../proposals/presence";
import { envelopeForRules, loadRevision } from "../store/revisions";
import type { Store } from "../store/store";
import { findTarget } from "../targets/find";
import { traitsOf } from "../targets/registry";
import { present, timelineOf } from "../views/present";
import type { Loaded } from "../workspace/loaded";
import { contentOf } from "../workspace/loaded";
import { relatedTo } from "./related";
import { revisionsSeen } from "./revision-views";

/** A `Card` as JSON text. */
export async function readCard(store: Store, person: Person, reference: Reference): Promise<string> {
  const loaded = await getProposal(store, person, reference);
  const { proposal, snapshot } = loaded;
  const content = await contentOf(store, loaded);
  const { action, changes, plan, metadata, ...stated } = envelopeForRules(content);
  const hasApproved = proposal.approvals.some((approval) => sameIdentity(approval.by, identityOf(person)));
  const awaitsOthers = hasApproved && !quorumsAreMet(proposal, snapshot);

  const seen = await revisionsSeen(store, person, proposal.id);

  const withdrawn = content.sealed && findTarget(store, snapshot, proposal.target)?.withdraws?.(content.sealed);
  const card: Omit<Card, "proposal" | "earlier"> = {
    traits: traitsOf(proposal.revision.kind),
    version: versionOf(loaded),
    stated,
    plan: planSchema.safeParse(plan).data ?? null,
    withdraws: withdrawn ? await mention(store, person, withdrawn) : null,
    timeline: await timelineOf(store, snapshot.id, proposal.id),
    cannotAct: whyForbidden(person, "decide"),
    cannotApprove:
      whyCannotDecide(person, "approve", proposal, snapshot) ??
      (awaitsOthers ? "You have approved. It needs someone else too." : null),
    hasApproved,
    isUnseen: REVISABLE.includes(proposal.status) && !seen.includes(proposal.revision.number),
    related: await relatedTo(store, snapshot.id, proposal, changes ?? []),
  };
  return spliceJson(JSON.stringify(card), {
    proposal: await present(store, { ...loaded, content }),
    earlier: await earlierRevision(store, snapshot.id, proposal, seen),
  });
}

async function mention(store: Store, person: Person, reference: Reference): Promise<Card["withdraws"]> {
  const { id, status, revision } = (await getProposal(store, person, reference)).proposal;
  return { id, status, title: revision.title };
}

async function earlierRevision(store: Store, workspaceId: number, proposal: Proposal, seen: number[]): Promise<string> {
  const current = proposal.revision.number;
  if (current === 1) return "null";
  const lastSeen = seen.findLast((number) => number < current);
  const number = lastSeen ?? current - 1;
  const { envelope } = await loadRevision(store, { workspaceId, proposalId: proposal.id, number });
  return spliceJson(JSON.stringify({ revision: number, seen: lastSeen !== undefined }), { envelope });
}

function versionOf({ proposal, snapshot }: Loaded): string {
  return shortDigest(JSON.stringify([proposal, snapshot.version]));
}

export async function readCardStatus(store: Store, person: Person, reference: Reference): Promise<CardStatus> {
  const loaded = await getProposal(store, person, reference);
  return { version: versionOf(loaded), presence: await presenceOf(store, person.workspaceId, loaded.proposal) };
}
