import { readIdempotencyKey, readQuery, readText } from "@/lib/api/request";
import { json } from "@/lib/api/respond";
import { answerWith, route } from "@/lib/api/route";
import { listProposals } from "@/lib/proposals/list/list";
import { submitProposal } from "@/lib/proposals/submit";

export const GET = route(async ({ store, actor, request }) =>
  json(JSON.stringify(await listProposals(store, actor, readQuery(request)))),
);

export const POST = route(async ({ store, actor, request }) =>
  answerWith(store, await submitProposal(store, actor, await readText(request), readIdempotencyKey(request))),
);
