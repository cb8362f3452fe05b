import { runExecutor } from "../execution/executor";
import { indexer } from "../inbox/search";
import { runDeliveryWorker } from "../notify/delivery-worker";
import { dispatcher } from "../notify/dispatch";
import { statsCounter } from "../stats/count-events";
import { runFollower } from "../store/follow";
import type { Store } from "../store/store";
import { runCatchUpWorker } from "../writer/catch-up";

/** Everything that a node does unasked. It ends once `signal` is aborted and the work under way is done. */
export async function runBackgroundWork(store: Store, signal: AbortSignal): Promise<void> {
  await Promise.all([
    runCatchUpWorker(store, signal),
    runExecutor(store, signal),
    ...[dispatcher, indexer, statsCounter].map((follower) => runFollower(store, follower, signal)),
    runDeliveryWorker(store, signal),
  ]);
}
