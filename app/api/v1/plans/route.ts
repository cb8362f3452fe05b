import { operation } from "@/lib/api/operation";
import { readIdempotencyKey, readJson } from "@/lib/api/request";
import { answerWith, route } from "@/lib/api/route";
import { planSchema } from "@/lib/core/envelope/plan";
import { submitPlan } from "@/lib/proposals/plans";

export const POST = operation(
  { id: "submitPlan", summary: "Submit a plan", body: planSchema, creates: true, takesIdempotencyKey: true },
  route(async ({ store, actor, request }) =>
    answerWith(store, actor, await submitPlan(store, actor, await readJson(request), readIdempotencyKey(request))),
  ),
);
