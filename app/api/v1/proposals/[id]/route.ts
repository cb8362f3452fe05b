import { readQuery } from "@/lib/api/request";
import { json } from "@/lib/api/respond";
import { route } from "@/lib/api/route";
import { present } from "@/lib/proposals/present";
import { waitForProposal } from "@/lib/proposals/wait";

export const GET = route<{ id: string }>(async ({ store, actor, request, params }) =>
  json(await present(store, await waitForProposal(store, actor, params.id, readQuery(request), request.signal))),
);
