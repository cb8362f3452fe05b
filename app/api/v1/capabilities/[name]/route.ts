import { readIdempotencyKey, readJson } from "@/lib/api/request";
import { answerWith, route } from "@/lib/api/route";
import { invokeCapability } from "@/lib/proposals/capabilities";

export const POST = route<{ name: string }>(async ({ store, actor, request, params }) =>
  answerWith(
    store,
    await invokeCapability(store, actor, params.name, await readJson(request), readIdempotencyKey(request)),
  ),
);
