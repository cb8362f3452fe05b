import { openRoute } from "@/lib/api/route";
import { Refusal } from "@/lib/core/refusal";

export const GET = openRoute(async (store, request) => {
  if (!store.config.metricsToken) throw new Refusal("not_found", "Metrics are off. Set COUNTERSIGN_METRICS_TOKEN.");
  return (await import("@/lib/api/metrics")).serveMetrics(store, request);
});
