import { lookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import { Agent, buildConnector, request } from "undici";
import { brand } from "../core/brand";
import { parseJson } from "../core/json/parse";
import type { JsonObject } from "../core/json/value";
import { isObject } from "../core/json/value";
import { SECOND } from "../core/time";
import type { Store } from "../store/store";
import { perStore } from "../store/store";
import { hostAndPort, mayReach } from "./address-guard";

const CONNECT_TIMEOUT = 5 * SECOND;
const LONGEST_REPLY = 1024 * 1024;

export interface Call {
  url: string;
  headers: Record<string, string>;
  body: string;
  timeout: number;
  /** Takes a connection of its own. On a kept one that has just closed, nobody could say whether it was sent. */
  isOnceOnly?: boolean;
}

/** No `problem` quotes a URL or a reply, since either may hold a secret. */
export type Reply =
  | { kind: "answered"; status: number; body: string }
  | { kind: "not_sent"; problem: string }
  /** It may have arrived. */
  | { kind: "unanswered"; problem: string };

class NotSent extends Error {}
brand(NotSent, "NotSent");

function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? ` (${error.code})` : "";
}

/** Checks the very addresses that the socket will use, so a name cannot resolve differently after the check. */
function guardedConnector(allowed: readonly string[]): buildConnector.connector {
  return (options, done) => {
    const host = options.hostname.replace(/^\[|\]$/g, "");
    const port = Number(options.port || (options.protocol === "https:" ? 443 : 80));
    const name = hostAndPort(host, port);
    const isReachable = ({ address }: { address: string }) => mayReach({ host, port, address }, allowed);
    const refusal = () =>
      new NotSent(`${name} is a private address. To allow it, add it to COUNTERSIGN_ALLOWED_HOSTS.`);
    if (isIP(host) && !isReachable({ address: host })) return done(refusal(), null);

    const guardedLookup: LookupFunction = (hostname, hints, found) =>
      lookup(hostname, { ...hints, all: true }, (error, addresses = []) => {
        const reachable = addresses.filter(isReachable);
        found(error ?? (reachable.length > 0 ? null : refusal()), reachable);
      });
    buildConnector({ lookup: guardedLookup, timeout: CONNECT_TIMEOUT, autoSelectFamily: true })(
      options,
      (error, socket) => {
        if (!error) done(null, socket);
        else done(error instanceof NotSent ? error : new NotSent(`No connection to ${name}${codeOf(error)}.`), null);
      },
    );
  };
}

const agentsOf = perStore("outgoing-agents", (store) => {
  const options = { connect: guardedConnector(store.config.allowedHosts), maxResponseSize: LONGEST_REPLY };
  const agents = { kept: new Agent(options), fresh: new Agent({ ...options, pipelining: 0 }) };
  store.onClose.push(async () => void (await Promise.all([agents.kept.destroy(), agents.fresh.destroy()])));
  return agents;
});

/** The longest that `post` can take. */
export function longestCall(timeout: number): number {
  return CONNECT_TIMEOUT + timeout + SECOND;
}

/** Every outgoing HTTP request goes through here. It follows no redirect, and never throws. */
export async function post(store: Store, { url, headers, body, timeout, isOnceOnly }: Call): Promise<Reply> {
  try {
    const response = await request(url, {
      method: "POST",
      headers: { "content-type": "application/json", "user-agent": "Countersign", ...headers },
      body,
      dispatcher: agentsOf(store)[isOnceOnly ? "fresh" : "kept"],
      headersTimeout: timeout,
      signal: AbortSignal.timeout(longestCall(timeout)),
    });
    return { kind: "answered", status: response.statusCode, body: await response.body.text() };
  } catch (error) {
    if (error instanceof NotSent) return { kind: "not_sent", problem: error.message };
    const code = codeOf(error);
    const problem = code.includes("EXCEEDED_MAX_SIZE")
      ? "The answer was over 1 MB."
      : /TIMEOUT|\(23\)/.test(code)
        ? `No answer came within ${timeout / SECOND} s.`
        : `The connection broke before the answer was complete${code}.`;
    return { kind: "unanswered", problem };
  }
}

/** Why a reply is no success, or null when it is a 2xx. */
export function problemWith(reply: Reply): string | null {
  if (reply.kind !== "answered") return reply.problem;
  if (reply.status >= 200 && reply.status < 300) return null;
  return `It answered ${reply.status}${reply.status < 400 ? ", and redirects are not followed" : ""}.`;
}

/** The answer's JSON object, with its numbers exact. Undefined for anything else. */
export function objectIn(reply: Reply): JsonObject | undefined {
  try {
    const value = reply.kind === "answered" ? parseJson(reply.body) : undefined;
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
