import { json } from "@/lib/api/respond";
import { route } from "@/lib/api/route";
import { listCapabilities } from "@/lib/proposals/capabilities";

export const GET = route(async ({ store, actor }) => json(JSON.stringify(await listCapabilities(store, actor))));
