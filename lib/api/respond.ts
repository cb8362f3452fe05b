import { STATUS_CODES } from "node:http";
import { FastResponse } from "srvx/node";
import { spliceJson } from "../core/json/stringify";
import type { RefusalCode } from "../core/refusal";
import type { AuditExport } from "../reports/export";
import { log } from "../store/log";
import { asRefusal } from "../store/outage";

const HTTP_STATUS: Record<RefusalCode, number> = {
  invalid_json: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_approved: 403,
  already_executed: 403,
  not_found: 404,
  hash_mismatch: 409,
  already_claimed: 409,
  already_decided: 409,
  expired: 409,
  stale: 409,
  wrong_executor: 409,
  duplicate_action: 409,
  conflict: 409,
  too_large: 413,
  invalid: 422,
  idempotency_key_reused: 422,
  rate_limited: 429,
  unavailable: 503,
};

export const FAULT_MESSAGE = "Something went wrong on the server. Its log has the details.";

const PRIVATE = { "cache-control": "no-store", "x-content-type-options": "nosniff" };
const JSON_HEADERS = { "content-type": "application/json; charset=utf-8", ...PRIVATE };

export function json(text: string, status = 200, headers?: Record<string, string>): Response {
  return new FastResponse(text, { status, headers: headers ? { ...JSON_HEADERS, ...headers } : JSON_HEADERS });
}

export function errorBody(status: number, code: string, message: string, details: object = {}): string {
  return JSON.stringify({ success: false, error: STATUS_CODES[status], code, message, ...details });
}

export function errorResponse(error: unknown): Response {
  const refusal = asRefusal(error);
  if (!refusal) return json(errorBody(500, "internal", FAULT_MESSAGE), 500);

  const status = HTTP_STATUS[refusal.code];
  const { execution, retryAfterSeconds = 1, ...details } = refusal.details;
  const body = errorBody(status, refusal.code, refusal.message, details);
  return json(execution ? spliceJson(body, { execution }) : body, status, {
    ...((status === 429 || status === 503) && { "retry-after": String(retryAfterSeconds) }),
    ...(status === 401 && { "www-authenticate": "Bearer" }),
  });
}

/** Reads only as fast as the client does. A failure breaks the connection, so half an answer never looks whole. */
function streamOf<Item>(items: AsyncGenerator<Item>, textOf: (item: Item) => string): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      const next = await items.next().catch((error) => {
        log.error({ err: error }, "A streamed answer failed");
        throw new Error("A streamed answer failed");
      });
      if (next.done) controller.close();
      else controller.enqueue(Buffer.from(textOf(next.value)));
    },
    cancel: async () => void (await items.return(undefined)),
  });
}

export function download({ filename, mediaType, chunks }: AuditExport): Response {
  const headers = {
    "content-type": mediaType,
    "content-disposition": `attachment; filename="${filename}"`,
    ...PRIVATE,
  };
  return new Response(streamOf(chunks, String), { headers });
}

/** Each value is sent as it comes: the headers keep compression and proxies from holding it back. */
function unbuffered(type: string, values: AsyncGenerator<object>, frame: (json: string) => string): Response {
  const headers = { "content-type": type, "cache-control": "no-store, no-transform", "x-accel-buffering": "no" };
  return new Response(
    streamOf(values, (value) => frame(JSON.stringify(value))),
    { headers },
  );
}

export function jsonLines(values: AsyncGenerator<object>): Response {
  return unbuffered("application/x-ndjson", values, (json) => `${json}\n`);
}

export function eventStream(values: AsyncGenerator<object>): Response {
  return unbuffered("text/event-stream", values, (json) => `data: ${json}\n\n`);
}
