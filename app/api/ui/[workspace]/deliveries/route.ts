import { browserRoute } from "@/lib/api/browser";
import { readQuery } from "@/lib/api/request";
import { json } from "@/lib/api/respond";
import { listDeliveries } from "@/lib/notify/deliveries";

export const GET = browserRoute(async ({ store, person, request }) =>
  json(JSON.stringify(await listDeliveries(store, person, readQuery(request)))),
);
