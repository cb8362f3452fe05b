import { readIdempotencyKey, readJson } from "@/lib/api/request";
import { answerWith, route } from "@/lib/api/route";
import { submitPlan } from "@/lib/proposals/plans";

export const POST = route(async ({ store, actor, request }) =>
  answerWith(store, await submitPlan(store, actor, await readJson(request), readIdempotencyKey(request))),
);
