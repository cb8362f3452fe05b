import { Refusal } from "@/lib/core/refusal";
import { isOutage } from "@/lib/store/outage";

/** One sentence for what can be put right; the whole error only for a fault of ours. */
export function describeFailure(error: unknown): unknown {
  if (error instanceof Refusal || (error instanceof Error && error.name === "CountersignError")) return error.message;
  if (isOutage(error)) return "The database is busy or not available. Try again shortly.";
  if (error instanceof Error && "syscall" in error) return `Cannot ${error.syscall} the file: ${error.message}.`;
  return error;
}
