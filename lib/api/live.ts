import { setTimeout as sleep } from "node:timers/promises";
import type { Session } from "../core/actor";
import { SECOND } from "../core/time";
import type { Store } from "../store/store";
import { WakeSignal } from "../store/wake-signal";
import { findSession } from "../workspace/sessions";
import { workspacesOf } from "../workspace/workspaces";

const HEARTBEAT = 15 * SECOND;
/** A flood becomes a few messages a second. */
const REST = SECOND / 5;

/**
 * Yields the slug of each of a person's workspaces whose log has moved, and an empty list as a heartbeat. It names
 * no proposal, since pages read what they show again. It ends when their access changes, or the server stops.
 */
export async function* changesFor(store: Store, session: Session, signal: AbortSignal): AsyncGenerator<string[]> {
  const memberships = await workspacesOf(store, session.email);
  const changed = new Set<string>();
  const wakeSignal = new WakeSignal();
  signal.addEventListener("abort", () => wakeSignal.wake());

  const isAsItWas = async () =>
    (await findSession(store, session.id)) !== null &&
    JSON.stringify(await workspacesOf(store, session.email)) === JSON.stringify(memberships);

  const subscriptions: (() => void)[] = [];
  try {
    for (const { id, slug } of memberships) {
      const listener = () => {
        changed.add(slug);
        wakeSignal.wake();
      };
      subscriptions.push(await store.feed.subscribe(id, listener));
    }
    while (!signal.aborted && !store.feed.draining && (await isAsItWas())) {
      const slugs = [...changed];
      changed.clear();
      yield slugs;
      await sleep(REST);
      await wakeSignal.sleep(HEARTBEAT);
    }
  } finally {
    for (const unsubscribe of subscriptions) unsubscribe();
  }
}
