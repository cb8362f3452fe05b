// The other end of verify-helpers.ts. It answers with what is wrong with its stretch, or null.

import { parentPort, workerData } from "node:worker_threads";
import { Refusal } from "@/lib/core/refusal";
import { verifyStretch } from "@/lib/reports/verify-store";
import { withStore } from "./run";

try {
  await withStore((store) => verifyStretch(store, workerData.stretch), workerData.config);
  parentPort?.postMessage(null);
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  parentPort?.postMessage(error.message);
}
