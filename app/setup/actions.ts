"use server";

import { attempt } from "@/lib/api/browser";
import { createSampleWorkspace } from "@/lib/sample/create";
import { servedStore } from "@/lib/store/store";
import { setUp } from "@/lib/workspace/set-up";
import { DEFAULT_WORKSPACE } from "@/lib/workspace/workspaces";

export async function setUpAction(fields: Record<string, unknown>) {
  return attempt(async () => {
    const admin = await setUp(servedStore(), fields);
    if (fields.sample) await createSampleWorkspace(servedStore(), admin);
    // Commands act here unless told otherwise, so this is where a first proposal appears.
    return { email: admin.email, workspace: DEFAULT_WORKSPACE };
  });
}
