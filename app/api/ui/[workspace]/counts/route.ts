import { browserRoute } from "@/lib/api/browser";
import { json } from "@/lib/api/respond";
import { countProposals } from "@/lib/proposals/list";

export const GET = browserRoute(async ({ store, person }) => json(JSON.stringify(await countProposals(store, person))));
