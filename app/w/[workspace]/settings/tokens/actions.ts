"use server";

import { createToken, revokeToken } from "@/lib/workspace/tokens";
import { change } from "../../change";

export async function create(workspace: string, input: unknown) {
  return change(workspace, createToken, input);
}

export async function revoke(workspace: string, input: unknown) {
  return change(workspace, revokeToken, input);
}
