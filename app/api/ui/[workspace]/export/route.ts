import { browserRoute } from "@/lib/api/browser";
import { readQuery } from "@/lib/api/request";
import { download } from "@/lib/api/respond";
import { exportAudit } from "@/lib/reports/export";

export const GET = browserRoute(async ({ store, person, request }) =>
  download(await exportAudit(store, person, readQuery(request))),
);
