import { brand } from "./brand";

export type RefusalCode =
  | "invalid_json"
  | "unauthenticated"
  | "forbidden"
  | "not_found"
  | "not_approved"
  | "already_executed"
  | "hash_mismatch"
  | "already_claimed"
  | "already_decided"
  | "expired"
  | "stale"
  | "wrong_executor"
  | "duplicate_action"
  | "conflict"
  | "too_large"
  | "rate_limited"
  | "unavailable"
  | "invalid"
  | "idempotency_key_reused";

export interface Issue {
  path: string;
  message: string;
  line?: number;
}

interface Details {
  issues?: Issue[];
  /** The status of the proposal that the refusal is about. */
  status?: string;
  /** The first execution, as JSON text. */
  execution?: string;
  retryAfterSeconds?: number;
}

/** An expected "no", with a message fit to show to whoever asked. Any other error is a fault. */
export class Refusal extends Error {
  constructor(
    readonly code: RefusalCode,
    message: string,
    readonly details: Details = {},
  ) {
    super(message);
  }
}
brand(Refusal, "Refusal");

export function refuseField(path: string, message: string, code: RefusalCode = "invalid"): Refusal {
  return new Refusal(code, path ? `${path}: ${message}` : message, { issues: [{ path, message }] });
}
