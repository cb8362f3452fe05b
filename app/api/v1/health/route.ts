import { json } from "@/lib/api/respond";
import { openRoute } from "@/lib/api/route";
import { checkHealth } from "@/lib/store/outage";

export const GET = openRoute(async (store) => {
  await checkHealth(store);
  return json('{"status":"ok"}');
});
