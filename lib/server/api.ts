import type { IncomingMessage, ServerResponse } from "node:http";
import { toNodeHandler } from "srvx/node";
import { errorBody, json } from "../api/respond";
import type { RouteHandler, RouteTable } from "../api/route";
import { LIMITS } from "../core/limits";

export const API_PATH = /^\/(api\/v1|api\/mcp|agent-api|metrics)(\/|\?|$)/;

type Params = Record<string, string | string[]>;

/** A name that ends in $ stands for the rest of the path, which Next hands over as a list. */
function decode(groups: Record<string, string> = {}): Params | undefined {
  try {
    return Object.fromEntries(
      Object.entries(groups).map(([name, value]) =>
        name.endsWith("$")
          ? [name.slice(0, -1), value.split("/").map(decodeURIComponent)]
          : [name, decodeURIComponent(value)],
      ),
    );
  } catch {
    return undefined;
  }
}

/** Calls the API's route files directly. Next's own request path would cap them at a tenth of the rate. */
export function apiFor(routes: RouteTable) {
  const table = Object.entries(routes).map(([path, handlers]) => ({
    path,
    pattern: new RegExp(`^${path.replace(/\[\.{3}(\w+)\]/, "(?<$1$$>.+)").replace(/\[(\w+)\]/g, "(?<$1>[^/]+)")}/?$`),
    // Each file's handlers ask for the parameters that its own path names.
    handlers: handlers as Record<string, RouteHandler<Params> | undefined>,
  }));

  function dispatch(request: Request): Response | Promise<Response> {
    const { url } = request;
    const path = url.slice(url.indexOf("/", "https://".length)).split("?", 1)[0] ?? "";
    for (const { pattern, handlers } of table) {
      const match = pattern.exec(path);
      const params = match && decode(match.groups);
      if (!params) continue;
      const handler = handlers[request.method === "HEAD" && /\/(health|ready)$/.test(path) ? "GET" : request.method];
      if (handler) return handler(request, { params: Promise.resolve(params), routes });
      const allow = Object.keys(handlers).join(", ");
      return json(errorBody(405, "method_not_allowed", `This path takes ${allow}.`), 405, { allow });
    }
    return json(errorBody(404, "not_found", "No such path in the API."), 404);
  }

  const handle = toNodeHandler(dispatch, { maxRequestBodySize: LIMITS.bodyBytes });

  return {
    async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
      await handle(request, response);
      // Discard the rest of a refused body, or a client that is still sending never reads the refusal.
      if (!request.complete) request.resume();
    },
    routeOf(url: string): string {
      const [path = ""] = url.split("?", 1);
      return table.find(({ pattern }) => pattern.test(path))?.path ?? "other";
    },
  };
}

export type Api = ReturnType<typeof apiFor>;
