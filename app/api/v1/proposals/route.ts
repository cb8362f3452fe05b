import { readHeader, readQuery, readText } from "@/lib/api/request";
import { json } from "@/lib/api/respond";
import { route } from "@/lib/api/route";
import { listProposals } from "@/lib/proposals/list";
import { present } from "@/lib/proposals/present";
import { submitProposal } from "@/lib/proposals/submit";

export const GET = route(async ({ store, actor, request }) =>
  json(JSON.stringify(await listProposals(store, actor, readQuery(request)))),
);

export const POST = route(async ({ store, actor, request }) => {
  // The header's standard form is a quoted string; most clients leave the quotes off.
  const key = readHeader(request, "idempotency-key")?.replace(/^"(.*)"$/, "$1");
  const submitted = await submitProposal(store, actor, await readText(request), key || undefined);
  return json(await present(store, submitted), submitted.created ? 201 : 200);
});
