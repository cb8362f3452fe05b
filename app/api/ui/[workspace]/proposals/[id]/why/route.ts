import { browserRoute } from "@/lib/api/browser";
import { readJson } from "@/lib/api/request";
import { json } from "@/lib/api/respond";
import { askAboutProposal } from "@/lib/reports/ask";
import { explainProposal } from "@/lib/reports/why";

export const GET = browserRoute<{ id: string }>(async ({ store, person, params }) =>
  json(JSON.stringify(await explainProposal(store, person, params.id))),
);

/** It changes nothing. As a server action, a slow model would hold up the reviewer's decisions behind it. */
export const POST = browserRoute<{ id: string }>(async ({ store, person, request, params }) =>
  json(JSON.stringify(await askAboutProposal(store, person, params.id, await readJson(request)))),
);
