import { browserRoute } from "@/lib/api/browser";
import { readQuery } from "@/lib/api/request";
import { json } from "@/lib/api/respond";
import { listEvents } from "@/lib/reports/events";

export const GET = browserRoute(async ({ store, person, request }) =>
  json(JSON.stringify(await listEvents(store, person, readQuery(request)))),
);
