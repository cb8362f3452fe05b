import { readIdempotencyKey, readJson } from "@/lib/api/request";
import { answerWith, route } from "@/lib/api/route";
import { Refusal } from "@/lib/core/refusal";
import { proposeFileEdit } from "@/lib/proposals/files";
import { recentSnapshot } from "@/lib/workspace/snapshot";

export const POST = route<{ workspace: string; path: string }>(async ({ store, actor, request, params }) => {
  const { slug } = await recentSnapshot(store, actor.workspaceId);
  if (slug !== params.workspace.toLowerCase()) throw new Refusal("not_found", `This key belongs to workspace ${slug}.`);
  return answerWith(
    store,
    await proposeFileEdit(store, actor, params.path, await readJson(request), readIdempotencyKey(request)),
  );
});
