import { browserRoute } from "@/lib/api/browser";
import { json } from "@/lib/api/respond";
import { overviewFor } from "@/lib/inbox/overview";

export const GET = browserRoute(async ({ store, person }) => json(JSON.stringify(await overviewFor(store, person))));
