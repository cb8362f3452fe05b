import { browserRoute } from "@/lib/api/browser";
import { json } from "@/lib/api/respond";
import { readCardStatus } from "@/lib/inbox/card";

export const GET = browserRoute<{ id: string }>(async ({ store, person, params }) =>
  json(JSON.stringify(await readCardStatus(store, person, params.id))),
);
