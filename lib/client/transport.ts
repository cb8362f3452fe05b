import { parseExact, stringifyExact } from "./exact-json.js";
import type { Execution, Status } from "./types.js";

export interface ConnectionOptions {
  /** Default: `COUNTERSIGN_URL`, or http://127.0.0.1:3000. */
  url?: string;
  /** An agent key, or a personal token. Default: `COUNTERSIGN_KEY`. */
  key?: string;
  /** How often a call that got no answer, a 429 or a 502 to 504 is repeated. Default: 6, which takes about 13 seconds. */
  retries?: number;
}

export interface CallOptions {
  signal?: AbortSignal | undefined;
}

export interface Call extends CallOptions {
  /** Makes it a POST. A string is sent as it is. */
  body?: unknown;
  query?: Record<string, string | number | undefined>;
  idempotencyKey?: string | undefined;
  retries?: number;
}

interface Refusal {
  code: string;
  message: string;
  status?: Status;
  issues?: { path: string; message: string }[];
  execution?: Execution;
}

/** The server's refusal, or `unreachable` when there was no answer from it. */
export class CountersignError extends Error {
  override readonly name = "CountersignError";
  readonly code: string;

  constructor(
    readonly refusal: Refusal,
    options?: ErrorOptions,
  ) {
    super(refusal.message, options);
    this.code = refusal.code;
  }
}

/** Longer than the longest wait, and than a target's longest call. */
const SILENCE_LIMIT = 150_000;
const MAY_PASS = [429, 502, 503, 504];

export function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, milliseconds);
    signal?.addEventListener("abort", abort, { once: true });
  });
}

export class Transport {
  readonly retries: number;
  private readonly url: string;
  readonly #key: string;

  constructor({ url, key, retries = 6 }: ConnectionOptions) {
    const env = globalThis.process?.env ?? {};
    this.url = (url || env.COUNTERSIGN_URL || "http://127.0.0.1:3000").trim().replace(/(\/api\/v1)?\/*$/, "");
    this.#key = (key ?? env.COUNTERSIGN_KEY ?? "").trim();
    this.retries = retries;
    if (!this.#key)
      throw new CountersignError({ code: "unauthenticated", message: "Set COUNTERSIGN_KEY to an agent key." });
    if (!/^https?:\/\//.test(this.url))
      throw new CountersignError({ code: "invalid", message: "COUNTERSIGN_URL must start with http:// or https://." });
  }

  /** Repeating a call is safe: each carries a key, a hash or a claim id by which the server knows it again. */
  async send<Answer>(
    path: string,
    { body, query = {}, idempotencyKey, signal, retries = this.retries }: Call,
  ): Promise<Answer> {
    const search = new URLSearchParams(
      Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]])),
    );
    const request: RequestInit = {
      ...(body !== undefined && { method: "POST", body: typeof body === "string" ? body : stringifyExact(body) }),
      headers: {
        authorization: `Bearer ${this.#key}`,
        "content-type": "application/json",
        ...(idempotencyKey && { "idempotency-key": idempotencyKey }),
      },
      redirect: "manual",
    };

    for (let tries = 0; ; tries++) {
      const { status, retryAfter, answer, cause } = await this.exchange(`${path}?${search}`, request, signal);
      if (status >= 200 && status < 300 && answer) return answer as Answer;
      if (tries >= retries || !(status === 0 || MAY_PASS.includes(status))) {
        const message = `Countersign cannot be reached at ${this.url}${status ? `: something else there answered ${status}` : ""}.`;
        throw new CountersignError(
          answer && "code" in answer ? (answer as Refusal) : { code: "unreachable", message },
          { cause },
        );
      }
      await pause(Math.max(1_000 * retryAfter, Math.min(5_000, 250 * 2 ** tries)), signal);
    }
  }

  private async exchange(path: string, request: RequestInit, signal: AbortSignal | undefined) {
    const signals = [AbortSignal.timeout(SILENCE_LIMIT), ...(signal ? [signal] : [])];
    try {
      const response = await fetch(`${this.url}/api/v1${path}`, { ...request, signal: AbortSignal.any(signals) });
      const text = await response.text();
      const answer: object | undefined = response.headers.get("content-type")?.includes("json")
        ? Object(parseExact(text))
        : undefined;
      return { status: response.status, retryAfter: Number(response.headers.get("retry-after")) || 0, answer };
    } catch (cause) {
      signal?.throwIfAborted();
      return { status: 0, retryAfter: 0, cause };
    }
  }
}
