import { runCourier } from "@/lib/notify/courier";
import { dispatcher } from "@/lib/notify/dispatch";
import { runExecutor } from "@/lib/proposals/execution/executor";
import { runWorker } from "@/lib/proposals/worker";
import { runFollower } from "@/lib/store/follow";
import type { Store } from "@/lib/store/store";

/** Everything that a node does unasked. It ends once `signal` is aborted and the work under way is done. */
export async function runBackgroundWork(store: Store, signal: AbortSignal): Promise<void> {
  await Promise.all([
    runWorker(store, signal),
    runExecutor(store, signal),
    runFollower(store, dispatcher, signal),
    runCourier(store, signal),
  ]);
}
