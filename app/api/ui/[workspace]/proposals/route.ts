import { browserRoute } from "@/lib/api/browser";
import { readQuery } from "@/lib/api/request";
import { json } from "@/lib/api/respond";
import { listProposals } from "@/lib/inbox/list";

export const GET = browserRoute(async ({ store, person, request }) =>
  json(JSON.stringify(await listProposals(store, person, readQuery(request)))),
);
