import { operation } from "@/lib/api/operation";
import { readQuery } from "@/lib/api/request";
import { json } from "@/lib/api/respond";
import { route } from "@/lib/api/route";
import { waitForProposal, waitInput } from "@/lib/proposals/wait";
import { present } from "@/lib/views/present";

export const GET = operation(
  { id: "getProposal", summary: "Read a proposal, or wait until there is something to do", query: waitInput },
  route<{ id: string }>(async ({ store, actor, request, params }) =>
    json(
      await present(store, actor, await waitForProposal(store, actor, params.id, readQuery(request), request.signal)),
    ),
  ),
);
