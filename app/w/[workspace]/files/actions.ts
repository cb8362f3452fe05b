"use server";

import { editFile, restoreFile } from "@/lib/proposals/files";
import { change } from "../change";

export async function edit(workspace: string, input: unknown) {
  return change(workspace, editFile, input);
}

export async function restore(workspace: string, input: unknown) {
  return change(workspace, restoreFile, input);
}
