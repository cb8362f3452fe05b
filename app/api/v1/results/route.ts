import { readBearer, readJson } from "@/lib/api/request";
import { json } from "@/lib/api/respond";
import { openRoute } from "@/lib/api/route";
import { reportTargetResult } from "@/lib/proposals/target-result";
import { readResultToken } from "@/lib/targets/http/result-token";

export const POST = openRoute(async (store, request) => {
  const subject = readResultToken(store, readBearer(request) ?? "");
  return json(JSON.stringify(await reportTargetResult(store, subject, await readJson(request))));
});
