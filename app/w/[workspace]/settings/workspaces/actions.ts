"use server";

import { createWorkspace, renameWorkspace } from "@/lib/workspace/workspaces";
import { change } from "../../change";

export async function create(workspace: string, input: unknown) {
  return change(workspace, async (store, person) => void (await createWorkspace(store, person, input)), input);
}

export async function rename(workspace: string, input: unknown) {
  return change(workspace, renameWorkspace, input);
}
