import { runCourier } from "@/lib/notify/courier";
import { dispatcher } from "@/lib/notify/dispatch";
import { runExecutor } from "@/lib/proposals/execution/executor";
import { indexer } from "@/lib/proposals/list/search";
import { tallier } from "@/lib/proposals/tally";
import { runWorker } from "@/lib/proposals/worker";
import { runFollower } from "@/lib/store/follow";
import type { Store } from "@/lib/store/store";
import { watchDatabase } from "@/lib/store/watch";

/** Everything that a node does unasked. It ends once `signal` is aborted and the work under way is done. */
export async function runBackgroundWork(store: Store, signal: AbortSignal): Promise<void> {
  await Promise.all([
    watchDatabase(store, signal),
    runWorker(store, signal),
    runExecutor(store, signal),
    ...[dispatcher, indexer, tallier].map((follower) => runFollower(store, follower, signal)),
    runCourier(store, signal),
  ]);
}
