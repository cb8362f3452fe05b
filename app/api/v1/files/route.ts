import { readQuery } from "@/lib/api/request";
import { json } from "@/lib/api/respond";
import { route } from "@/lib/api/route";
import { listFiles } from "@/lib/workspace/files/read";

export const GET = route(async ({ store, actor, request }) =>
  json(JSON.stringify(await listFiles(store, actor, readQuery(request)))),
);
