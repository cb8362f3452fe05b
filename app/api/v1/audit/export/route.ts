import { operation } from "@/lib/api/operation";
import { readQuery } from "@/lib/api/request";
import { download } from "@/lib/api/respond";
import { route } from "@/lib/api/route";
import { exportAudit, exportInput } from "@/lib/reports/export";

export const GET = operation(
  { id: "exportAudit", summary: "Export the audit log", query: exportInput, answer: "export" },
  route(async ({ store, actor, request }) => download(await exportAudit(store, actor, readQuery(request)))),
);
