"use server";

import { asMember } from "@/lib/api/browser";
import type { Person } from "@/lib/core/actor";
import { parseJson } from "@/lib/core/json/parse";
import { moveInBulk } from "@/lib/inbox/bulk";
import { recordRevisionView } from "@/lib/inbox/revision-views";
import { commentOnProposal } from "@/lib/proposals/comment";
import { decideProposal } from "@/lib/proposals/decide";
import { executeProposal } from "@/lib/proposals/execute";
import { recheckProposal } from "@/lib/proposals/recheck";
import { resolveProposal } from "@/lib/proposals/resolve";
import { reviseProposal } from "@/lib/proposals/revise";
import type { Decided } from "@/lib/proposals/revise-and-approve";
import { reviseAndApprove } from "@/lib/proposals/revise-and-approve";
import { chooseProposalRows } from "@/lib/proposals/row-choices";
import { undoProposal } from "@/lib/proposals/undo";
import { withdrawProposal } from "@/lib/proposals/withdraw";
import type { Store } from "@/lib/store/store";

type Input = { id: number } & Record<string, unknown>;
type Verb = (store: Store, person: Person, id: number, input: object) => Promise<Decided>;

function onProposal(workspace: string, verb: Verb, input: Input) {
  const call = async (store: Store, person: Person, { id, ...fields }: Input) => {
    const { proposal, notApproved } = await verb(store, person, id, fields);
    return { id: proposal.id, status: proposal.status, hash: proposal.revision.hash, notApproved };
  };
  return asMember(workspace, call, input);
}

export async function decide(workspace: string, input: Input) {
  return onProposal(workspace, decideProposal, input);
}

/** The envelope travels as text, because the action's own encoding would round its numbers. */
export async function revise(
  workspace: string,
  { approve, envelope, ...input }: Input & { envelope?: string; approve?: boolean },
) {
  const verb: Verb = (store, person, id, fields) =>
    (approve ? reviseAndApprove : reviseProposal)(store, person, id, {
      ...fields,
      envelope: envelope && parseJson(envelope),
    });
  return onProposal(workspace, verb, input);
}

export async function chooseRows(workspace: string, input: Input) {
  return onProposal(workspace, chooseProposalRows, input);
}

export async function resolve(workspace: string, input: Input) {
  return onProposal(workspace, resolveProposal, input);
}

export async function withdraw(workspace: string, input: Input) {
  return onProposal(workspace, withdrawProposal, input);
}

export async function comment(workspace: string, input: Input) {
  return onProposal(workspace, commentOnProposal, input);
}

export async function recheck(workspace: string, input: Input) {
  return onProposal(workspace, recheckProposal, input);
}

export async function execute(workspace: string, { args, ...input }: Input & { args?: string }) {
  return onProposal(
    workspace,
    (store, person, id, fields) => executeProposal(store, person, id, { ...fields, args: args && parseJson(args) }),
    input,
  );
}

export async function undo(workspace: string, input: Input) {
  return onProposal(workspace, undoProposal, input);
}

export async function noteSeen(workspace: string, input: Input) {
  return asMember(workspace, recordRevisionView, input);
}

export async function bulk(workspace: string, input: unknown) {
  return asMember(workspace, moveInBulk, input);
}
