"use server";

import { cancelInvitation, inviteMember, issuePasswordReset } from "@/lib/workspace/links";
import { removeMember, setMember } from "@/lib/workspace/members";
import { change } from "../../change";

export async function invite(workspace: string, input: unknown) {
  return change(workspace, inviteMember, input);
}

export async function cancel(workspace: string, input: unknown) {
  return change(workspace, cancelInvitation, input);
}

export async function setRole(workspace: string, input: unknown) {
  return change(workspace, setMember, input);
}

export async function reset(workspace: string, input: unknown) {
  return change(workspace, issuePasswordReset, input);
}

export async function remove(workspace: string, input: unknown) {
  return change(workspace, removeMember, input);
}
