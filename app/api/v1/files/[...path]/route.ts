import { readQuery } from "@/lib/api/request";
import { json } from "@/lib/api/respond";
import { route } from "@/lib/api/route";
import { getFile } from "@/lib/workspace/files/read";

export const GET = route<{ path: string[] }>(async ({ store, actor, request, params }) =>
  json(JSON.stringify(await getFile(store, actor, { ...readQuery(request), path: params.path.join("/") }))),
);
