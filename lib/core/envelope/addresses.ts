import { LIMITS } from "../limits";
import { shorten } from "../text";
import type { Envelope } from "./envelope";

/** Where news of a revision goes. */
export interface Addresses {
  callback?: string | undefined;
  logTo?: { type: string; record?: string | undefined } | undefined;
}

export function addressesIn({ callback_url: callback, log_destination: log }: Envelope): Addresses {
  const type = log?.type && shorten(log.type.trim().toLowerCase(), LIMITS.nameLength);
  return { callback, logTo: type ? { type, record: log?.record } : undefined };
}
