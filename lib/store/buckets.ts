import { LRUCache } from "lru-cache";
import { shortDigest } from "../core/digest";
import type { Proposal } from "../core/lifecycle/proposal";
import type { Bucket } from "../core/view/bucket";
import { bucketOf } from "../core/view/bucket";
import type { Row } from "./database";
import { storedJson } from "./formats/upgrade";
import { rowInserter } from "./insert-rows";
import type { Store } from "./store";
import type { LockedWorkspace } from "./write";

const storedBucket = storedJson<Bucket>("bucket");

const keys = new LRUCache<string, string>({ max: 5_000, memoMethod: (label) => shortDigest(label).slice(0, 12) });
const parsedLabels = new LRUCache<string, Bucket>({ max: 20_000, memoMethod: (label) => storedBucket.read(label) });

/** A bucket's label is its JSON. */
export function labelOf(proposal: Proposal): string {
  return storedBucket.write(bucketOf(proposal));
}

export function bucketKeyOf(label: string): string {
  return keys.memo(label);
}

export interface CountedBucket {
  key: string;
  count: number;
  bucket: Bucket;
}

export async function readBuckets(store: Store, workspaceId: number): Promise<CountedBucket[]> {
  const rows = await store.query<Omit<Row.Bucket, "workspaceId">>(
    store.read,
    `SELECT "key", "label", "count" FROM "Bucket" WHERE "workspaceId" = ?`,
    [workspaceId],
  );
  return rows.map(({ key, label, count }) => ({ key, count, bucket: parsedLabels.memo(label) }));
}

type CountChange = Omit<Row.Bucket, "workspaceId">;

const addToBuckets = rowInserter<CountChange>(
  "Bucket",
  { key: ({ key }) => key, label: ({ label }) => label, count: ({ count }) => count },
  `ON CONFLICT ("workspaceId", "key") DO UPDATE SET "count" = "Bucket"."count" + excluded."count"`,
);

/** Takes one from each bucket that a proposal has left, by its stored key, and adds each proposal to its new one. */
export async function updateBucketCounts(
  { store, db, id }: LockedWorkspace,
  left: string[],
  proposals: Proposal[],
): Promise<void> {
  const changes = new Map<string, CountChange>();
  // A bucket that is only left has its row already, so needs no label.
  function add(key: string, step: number, label = "") {
    const change = changes.get(key) ?? { key, label, count: 0 };
    change.count += step;
    changes.set(key, change);
  }
  for (const label of proposals.map(labelOf)) add(bucketKeyOf(label), 1, label);
  for (const key of left) add(key, -1);

  const changed = [...changes.values()].filter(({ count }) => count !== 0);
  await addToBuckets(store, db, id, changed);
  const smaller = changed.filter(({ count }) => count < 0).map(({ key }) => key);
  if (smaller.length === 0) return;
  await store.query(
    db,
    `DELETE FROM "Bucket" WHERE "workspaceId" = ? AND "count" = 0 AND "key" IN (${store.listSql}) RETURNING "key"`,
    [id, JSON.stringify(smaller)],
  );
}
