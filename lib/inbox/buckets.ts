import type { StatusCounts } from "../core/lifecycle/status";
import type { CountedBucket } from "../store/buckets";
import { readBuckets } from "../store/buckets";
import type { Store } from "../store/store";
import { catchUpDue } from "../writer/catch-up";

/** Every bucket that holds something, once whatever has fallen due is recorded. */
export async function bucketsIn(store: Store, workspaceId: number): Promise<CountedBucket[]> {
  await catchUpDue(store, workspaceId);
  return readBuckets(store, workspaceId);
}

export function countsByStatus(buckets: CountedBucket[]): StatusCounts {
  const counts: StatusCounts = {};
  for (const {
    bucket: { status },
    count,
  } of buckets)
    counts[status] = (counts[status] ?? 0) + count;
  return counts;
}
