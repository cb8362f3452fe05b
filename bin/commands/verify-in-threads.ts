import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { tampered } from "@/lib/reports/chain-check";
import type { Helpers } from "@/lib/reports/verify-store";
import type { Store } from "@/lib/store/store";

/** Fewer are checked in the time that a thread takes to start. */
const EVENTS_PER_HELPER = 10_000;
/** Each has its own heap and database connections. */
const MOST_HELPERS = 3;

/** Has the machine's other cores verify parts of a long log. */
export function threadsFor({ config }: Store): Helpers {
  return {
    countFor: (events) => Math.min(Math.floor(events / EVENTS_PER_HELPER), availableParallelism() - 1, MOST_HELPERS),
    async verify(range) {
      const worker = new Worker(new URL("./verify-thread.js", import.meta.url), { workerData: { config, range } });
      const [fault]: (string | null)[] = await once(worker, "message");
      if (fault) throw tampered(fault);
    },
  };
}
