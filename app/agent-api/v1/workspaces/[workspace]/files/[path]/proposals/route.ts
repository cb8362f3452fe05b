import { z } from "zod";
import { fieldsOf } from "@/lib/api/json-schema";
import { operation } from "@/lib/api/operation";
import { readIdempotencyKey, readJson } from "@/lib/api/request";
import { answerWith, route } from "@/lib/api/route";
import { envelopeSchema } from "@/lib/core/envelope/schema";
import { fileEdit } from "@/lib/core/files/edits";
import { Refusal } from "@/lib/core/refusal";
import { proposeFileEdit } from "@/lib/proposals/files";
import { recentSnapshot } from "@/lib/workspace/snapshot";

export const POST = operation(
  {
    id: "proposeFileEdit",
    summary: "Propose to create, edit or delete a file",
    body: z.strictObject({ ...fieldsOf(fileEdit, "path"), ...fieldsOf(envelopeSchema, "target_system", "action") }),
    creates: true,
    takesIdempotencyKey: true,
  },
  route<{ workspace: string; path: string }>(async ({ store, actor, request, params }) => {
    const { slug } = await recentSnapshot(store, actor.workspaceId);
    if (slug !== params.workspace.toLowerCase())
      throw new Refusal("not_found", `This key belongs to workspace ${slug}.`);
    return answerWith(
      store,
      actor,
      await proposeFileEdit(store, actor, params.path, await readJson(request), readIdempotencyKey(request)),
    );
  }),
);
