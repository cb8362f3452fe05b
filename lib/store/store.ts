import type { Clock } from "./clock";
import type { Config } from "./config";
import type { Database } from "./database";
import type { Feed } from "./feed";
import type { SearchIndex } from "./search/search";

export interface Store extends Database {
  config: Config;
  secret: string;
  /** Identifies this database among others that may share the secret. */
  nonce: string;
  /** Where people reach this installation. */
  url: string;
  clock: Clock;
  /** The database did not answer when it was last asked. */
  isAway: boolean;
  feed: Feed;
  search: SearchIndex;
  singletons: Map<string, unknown>;
  /** What singletons need done when the store closes. */
  onClose: (() => Promise<void>)[];
}

/** One value for each store, shared by every copy of `lib` in the process. */
export function perStore<Value>(name: string, create: (store: Store) => Value): (store: Store) => Value {
  return (store) => {
    if (!store.singletons.has(name)) store.singletons.set(name, create(store));
    return store.singletons.get(name) as Value;
  };
}

declare global {
  var countersignStore: Store | undefined;
}

/** The store that the server opened. Pages reach it here, since Next loads its own copy of this module. */
export function servedStore(): Store {
  if (!globalThis.countersignStore) throw new Error("No store is open. Start the server with `countersign serve`.");
  return globalThis.countersignStore;
}

export function serveStore(store: Store): void {
  globalThis.countersignStore = store;
}
