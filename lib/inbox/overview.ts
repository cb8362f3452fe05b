import type { Person } from "../core/actor";
import { requirePermission } from "../core/permissions";
import { isInView } from "../core/view/bucket";
import type { Overview, ViewName } from "../core/view/list";
import type { Store } from "../store/store";
import { currentSnapshot } from "../workspace/snapshot";
import { bucketsIn, countsByStatus } from "./buckets";

const FACET_VALUES = 200;

export async function overviewFor(store: Store, person: Person): Promise<Overview> {
  requirePermission(person, "read");
  const [snapshot, buckets] = await Promise.all([
    currentSnapshot(store, person.workspaceId),
    bucketsIn(store, person.workspaceId),
  ]);
  const countIn = (view: ViewName) =>
    buckets.reduce((sum, { bucket, count }) => sum + (isInView(view, bucket, person, snapshot) ? count : 0), 0);
  const fullest = buckets.toSorted((a, b) => b.count - a.count);
  const valuesOf = (facet: keyof Overview["facets"]) =>
    [...new Set(fullest.map(({ bucket }) => bucket[facet]))].slice(0, FACET_VALUES).sort();
  return {
    views: {
      waiting: countIn("waiting"),
      open: countIn("open"),
      attention: countIn("attention"),
      history: countIn("history"),
    },
    pending: countsByStatus(buckets).pending ?? 0,
    facets: { agent: valuesOf("agent"), target: valuesOf("target"), risk: valuesOf("risk") },
  };
}
