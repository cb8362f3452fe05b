import { operation } from "@/lib/api/operation";
import { readBearer, readJson } from "@/lib/api/request";
import { json } from "@/lib/api/respond";
import { openRoute } from "@/lib/api/route";
import { reportTargetResult } from "@/lib/proposals/target-result";
import { readResultToken } from "@/lib/targets/http/result-token";
import { targetResult } from "@/lib/targets/reported-result";

export const POST = operation(
  {
    id: "reportTargetResult",
    summary: "An HTTP target reports, with its result_token as the bearer",
    body: targetResult,
    answer: "Status",
  },
  openRoute(async (store, request) => {
    const subject = readResultToken(store, readBearer(request) ?? "");
    return json(JSON.stringify(await reportTargetResult(store, subject, await readJson(request))));
  }),
);
