import { operation } from "@/lib/api/operation";
import { readIdempotencyKey, readQuery, readText } from "@/lib/api/request";
import { json } from "@/lib/api/respond";
import { answerWith, route } from "@/lib/api/route";
import { envelopeSchema } from "@/lib/core/envelope/schema";
import { listInput, listProposals } from "@/lib/inbox/list";
import { submitProposal } from "@/lib/proposals/submit";

export const GET = operation(
  { id: "listProposals", summary: "List proposals, without payloads", query: listInput, answer: "ProposalPage" },
  route(async ({ store, actor, request }) =>
    json(JSON.stringify(await listProposals(store, actor, readQuery(request)))),
  ),
);

export const POST = operation(
  { id: "propose", summary: "Submit an envelope", body: envelopeSchema, creates: true, takesIdempotencyKey: true },
  route(async ({ store, actor, request }) =>
    answerWith(store, actor, await submitProposal(store, actor, await readText(request), readIdempotencyKey(request))),
  ),
);
