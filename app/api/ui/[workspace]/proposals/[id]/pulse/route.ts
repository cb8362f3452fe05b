import { browserRoute } from "@/lib/api/browser";
import { json } from "@/lib/api/respond";
import { readPulse } from "@/lib/proposals/card";

export const GET = browserRoute<{ id: string }>(async ({ store, person, params }) =>
  json(JSON.stringify(await readPulse(store, person, params.id))),
);
