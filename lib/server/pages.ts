import { randomBytes } from "node:crypto";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import { isIP } from "node:net";

import { deriveKey } from "../store/secret";
import type { Store } from "../store/store";

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Hot reloading evaluates code and adds styles as it goes, so development allows both. */
function contentSecurityPolicy(nonce: string, isDevelopment: boolean): string {
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${isDevelopment ? " 'unsafe-eval'" : ""}`,
    `style-src 'self' ${isDevelopment ? "'unsafe-inline'" : `'nonce-${nonce}'`}`,
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/** A proxy on this machine adds the visitor's address last. Anyone else's header is their own word. */
function addressOf({ socket: { remoteAddress = "" }, headers }: IncomingMessage, isBehindProxy: boolean): string {
  const forwarded = String(headers["x-forwarded-for"]).split(",").at(-1)?.trim() ?? "";
  return isBehindProxy && /^(::1$|(::ffff:)?127\.)/.test(remoteAddress) && isIP(forwarded) ? forwarded : remoteAddress;
}

interface Listener {
  server: Server;
  port: number;
  isDevelopment: boolean;
}

export async function startPages(store: Store, { server, port, isDevelopment }: Listener): Promise<Handler> {
  Object.assign(process.env, {
    NODE_ENV: isDevelopment ? "development" : "production",
    NEXT_TELEMETRY_DISABLED: "1",
    NEXTAUTH_URL: store.url,
    // The build's own key is in every copy of the package.
    NEXT_SERVER_ACTIONS_ENCRYPTION_KEY: deriveKey(store.secret, "server-actions").toString("base64"),
  });
  const { default: next } = await import("next");
  const app = next({
    dir: store.config.root,
    hostname: store.config.host,
    port,
    dev: isDevelopment,
    httpServer: server,
  });
  await app.prepare();
  const handle = app.getRequestHandler();
  const publicHost = new URL(store.url).host;

  const securityHeaders = new Map([
    ["x-content-type-options", "nosniff"],
    ["x-frame-options", "DENY"],
    ["referrer-policy", "same-origin"],
    ["cross-origin-opener-policy", "same-origin"],
    ["permissions-policy", "camera=(), geolocation=(), microphone=()"],
  ]);
  if (store.url.startsWith("https:")) securityHeaders.set("strict-transport-security", "max-age=31536000");

  return async (request, response) => {
    // Next would answer 500. The pages' own reads, under /api, explain it themselves.
    if (store.isAway && !/^\/(api\/ui|_next)\//.test(request.url ?? "")) {
      response.writeHead(503, { "content-type": "text/plain", "retry-after": "2", refresh: "2" });
      response.end("Countersign cannot reach its database. This page reloads by itself.");
      return;
    }

    const nonce = randomBytes(16).toString("base64");
    const policy = contentSecurityPolicy(nonce, isDevelopment);
    const { headers } = request;
    // Next reads the nonce for its own scripts from this request header.
    headers["content-security-policy"] = policy;

    headers["x-countersign-path"] = request.url;
    headers["x-countersign-address"] = addressOf(request, store.config.url !== undefined);
    // Server actions compare Origin with the host, which a proxy may have rewritten.
    if (headers.origin === store.url) headers["x-forwarded-host"] = publicHost;

    response.setHeader("content-security-policy", policy);
    response.setHeaders(securityHeaders);
    return handle(request, response);
  };
}
