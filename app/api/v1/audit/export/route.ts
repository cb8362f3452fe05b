import { readQuery } from "@/lib/api/request";
import { download } from "@/lib/api/respond";
import { route } from "@/lib/api/route";
import { exportAudit } from "@/lib/reports/export";

export const GET = route(async ({ store, actor, request }) =>
  download(await exportAudit(store, actor, readQuery(request))),
);
