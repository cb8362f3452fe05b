"use server";

import { createKey, revokeKey, rotateKey } from "@/lib/workspace/keys";
import { change } from "../../change";

export async function create(workspace: string, input: unknown) {
  return change(workspace, createKey, input);
}

export async function rotate(workspace: string, input: unknown) {
  return change(workspace, rotateKey, input);
}

export async function revoke(workspace: string, input: unknown) {
  return change(workspace, revokeKey, input);
}
