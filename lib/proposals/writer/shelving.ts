import { LRUCache } from "lru-cache";
import { shortDigest } from "../../core/digest";
import type { Proposal } from "../../core/lifecycle/proposal";
import { shelfOf } from "../../core/view/shelf";
import { rowInserter } from "../../store/insert-rows";
import type { LockedWorkspace } from "../../store/write";

const keys = new LRUCache<string, string>({ max: 5_000, memoMethod: (label) => shortDigest(label).slice(0, 12) });

/** A shelf's label is its JSON. */
export function shelfKeyOf(proposal: Proposal): string {
  return keys.memo(JSON.stringify(shelfOf(proposal)));
}

const addToShelves = rowInserter<[label: string, count: number]>(
  "Shelf",
  { key: ([label]) => keys.memo(label), label: ([label]) => label, count: ([, count]) => count },
  `ON CONFLICT ("workspaceId", "key") DO UPDATE SET "count" = "Shelf"."count" + excluded."count"`,
);

/** Keeps each shelf's count in step with the proposals that a batch has changed. */
export async function reshelve(
  { store, db, id }: LockedWorkspace,
  before: Proposal[],
  after: Proposal[],
): Promise<void> {
  const changes = new Map<string, number>();
  for (const [proposals, step] of [
    [before, -1],
    [after, 1],
  ] as const) {
    for (const proposal of proposals) {
      const label = JSON.stringify(shelfOf(proposal));
      changes.set(label, (changes.get(label) ?? 0) + step);
    }
  }
  await addToShelves(
    store,
    db,
    id,
    [...changes].filter(([, change]) => change !== 0),
  );

  const lighter = [...changes].flatMap(([label, change]) => (change < 0 ? keys.memo(label) : []));
  if (lighter.length === 0) return;
  await store.query(
    db,
    `DELETE FROM "Shelf" WHERE "workspaceId" = ? AND "count" = 0 AND "key" IN (${store.listSql}) RETURNING "key"`,
    [id, JSON.stringify(lighter)],
  );
}
