import type { Person } from "../../core/actor";
import { requirePermission } from "../../core/permissions";
import type { Overview, ViewName } from "../../core/view/list";
import { isInView } from "../../core/view/shelf";
import type { Store } from "../../store/store";
import { currentSnapshot } from "../../workspace/snapshot";
import { countsByStatus, shelvesIn } from "./shelves";

const FACET_VALUES = 200;

export async function overviewFor(store: Store, person: Person): Promise<Overview> {
  requirePermission(person, "read");
  const [snapshot, shelves] = await Promise.all([
    currentSnapshot(store, person.workspaceId),
    shelvesIn(store, person.workspaceId),
  ]);
  const countIn = (view: ViewName) =>
    shelves.reduce((sum, { shelf, count }) => sum + (isInView(view, shelf, person, snapshot) ? count : 0), 0);
  const fullest = shelves.toSorted((a, b) => b.count - a.count);
  const valuesOf = (facet: keyof Overview["facets"]) =>
    [...new Set(fullest.map(({ shelf }) => shelf[facet]))].slice(0, FACET_VALUES).sort();
  return {
    views: {
      waiting: countIn("waiting"),
      open: countIn("open"),
      attention: countIn("attention"),
      history: countIn("history"),
    },
    pending: countsByStatus(shelves).pending ?? 0,
    facets: { agent: valuesOf("agent"), target: valuesOf("target"), risk: valuesOf("risk") },
  };
}
