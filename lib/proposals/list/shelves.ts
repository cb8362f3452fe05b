import { LRUCache } from "lru-cache";
import type { StatusCounts } from "../../core/lifecycle/status";
import type { Shelf } from "../../core/view/shelf";
import type { Row } from "../../store/database";
import type { Store } from "../../store/store";
import { visitDue } from "../worker";

const labels = new LRUCache<string, Shelf>({ max: 20_000, memoMethod: (label) => JSON.parse(label) });

export interface StockedShelf {
  key: string;
  count: number;
  shelf: Shelf;
}

/** Every shelf that holds something, once whatever has fallen due is recorded. */
export async function shelvesIn(store: Store, workspaceId: number): Promise<StockedShelf[]> {
  await visitDue(store, workspaceId);
  const rows = await store.query<Omit<Row.Shelf, "workspaceId">>(
    store.read,
    `SELECT "key", "label", "count" FROM "Shelf" WHERE "workspaceId" = ?`,
    [workspaceId],
  );
  return rows.map(({ key, label, count }) => ({ key, count, shelf: labels.memo(label) }));
}

export function countsByStatus(shelves: StockedShelf[]): StatusCounts {
  const counts: StatusCounts = {};
  for (const {
    shelf: { status },
    count,
  } of shelves)
    counts[status] = (counts[status] ?? 0) + count;
  return counts;
}
