// The other end of verify-in-threads.ts. It answers with what is wrong with its range, or null.

import { parentPort, workerData } from "node:worker_threads";
import { Refusal } from "@/lib/core/refusal";
import { verifyRange } from "@/lib/reports/verify-store";
import { withStore } from "../commands/run";

try {
  await withStore((store) => verifyRange(store, workerData.range), workerData.config);
  parentPort?.postMessage(null);
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  parentPort?.postMessage(error.message);
}
