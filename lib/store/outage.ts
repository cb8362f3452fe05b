import { Refusal } from "../core/refusal";
import { log } from "./log";

/** Prisma's codes for a database that cannot be reached, is busy, or has no connection to spare. */
const PRISMA_CODES = /^P(100[128]|1017|2024|2028|2034|2037)$/;
const DRIVER_CAUSES =
  /DatabaseNotReachable|ConnectionClosed|SocketTimeout|TooManyConnections|ECONNRE|SQLITE_(BUSY|FULL|IOERR)|"(08|53|57P|25P03)\w*"|EPIPE|read timeout|not queryable|Connection terminated|timeout exceeded when trying to connect/;

/** Whether the database, rather than the request or the code, is at fault. */
export function isOutage(error: unknown): boolean {
  if (!(error instanceof Error) || error instanceof Refusal) return false;
  if ("code" in error && PRISMA_CODES.test(String(error.code))) return true;
  const lastLine = error.message.trim().split("\n").at(-1);
  return DRIVER_CAUSES.test(
    JSON.stringify([lastLine, "code" in error && error.code, "meta" in error && error.meta, error.cause]),
  );
}

/** What to tell a caller about any error. Null means a fault of ours, which is logged and not described. */
export function asRefusal(error: unknown): Refusal | null {
  if (error instanceof Refusal) return error;
  log.error({ err: error }, "A request failed");
  if (!isOutage(error)) return null;
  return new Refusal("unavailable", "The database is not available. Try again shortly.", { retryAfterSeconds: 2 });
}
