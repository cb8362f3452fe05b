import { z } from "zod";
import { fieldsOf } from "@/lib/api/json-schema";
import { operation } from "@/lib/api/operation";
import { readIdempotencyKey, readJson } from "@/lib/api/request";
import { answerWith, route } from "@/lib/api/route";
import { envelopeSchema } from "@/lib/core/envelope/schema";
import { jsonObject, optional } from "@/lib/core/fields";
import { invokeCapability } from "@/lib/proposals/capabilities";

export const POST = operation(
  {
    id: "invoke",
    summary: "Propose a change through a capability",
    body: z.strictObject({ args: optional(jsonObject), ...fieldsOf(envelopeSchema, "target_system", "action") }),
    creates: true,
    takesIdempotencyKey: true,
  },
  route<{ name: string }>(async ({ store, actor, request, params }) =>
    answerWith(
      store,
      actor,
      await invokeCapability(store, actor, params.name, await readJson(request), readIdempotencyKey(request)),
    ),
  ),
);
