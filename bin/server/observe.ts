import type { IncomingMessage, ServerResponse } from "node:http";
import { SECOND } from "@/lib/core/time";
import { log } from "@/lib/store/log";
import type { Store } from "@/lib/store/store";
import { routeOf } from "./api";

type Observer = (request: IncomingMessage, response: ServerResponse) => void;

/** Times requests for the metrics and the log, if either wants that. It names the route, since a path may hold a token. */
export async function observerFor(store: Store): Promise<Observer | undefined> {
  const { logsRequests, metricsToken } = store.config;
  if (!logsRequests && !metricsToken) return undefined;
  const metrics = metricsToken ? await import("@/lib/api/metrics") : undefined;

  return ({ method = "", url = "" }, response) => {
    const start = performance.now();
    response.once("close", () => {
      const milliseconds = performance.now() - start;
      const labels = { method, route: routeOf(url), status: response.statusCode };
      metrics?.countRequest(store, labels, milliseconds / SECOND);
      if (logsRequests) log.info({ ...labels, ms: Math.round(milliseconds) }, "A request was answered");
    });
  };
}
