import type { IncomingMessage, ServerResponse } from "node:http";
import { SECOND } from "../core/time";
import { log } from "../store/log";
import type { Store } from "../store/store";
import type { Api } from "./api";

type Observer = (request: IncomingMessage, response: ServerResponse) => void;

/** Times requests for the metrics and the log, if either wants that. It names the route, since a path may hold a token. */
export async function observerFor(store: Store, api: Api): Promise<Observer | undefined> {
  const { logsRequests, metricsToken } = store.config;
  if (!logsRequests && !metricsToken) return undefined;
  const metrics = metricsToken ? await import("../api/metrics") : undefined;

  return ({ method = "", url = "" }, response) => {
    const start = performance.now();
    response.once("close", () => {
      const milliseconds = performance.now() - start;
      const labels = { method, route: api.routeOf(url), status: response.statusCode };
      metrics?.countRequest(store, labels, milliseconds / SECOND);
      if (logsRequests) log.info({ ...labels, ms: Math.round(milliseconds) }, "A request was answered");
    });
  };
}
