import { SECOND } from "../core/time";
import { log } from "./log";
import type { Store } from "./store";
import { perStore } from "./store";
import { type LockedWorkspace, withWorkspace } from "./write";

const DELAY = SECOND;

/**
 * Notes that are worth keeping but not worth a commit each, such as when an agent was last seen. They are saved
 * together a moment later, and a crash may lose that moment's.
 */
export function bufferedWrites<Item>(name: string, save: (workspace: LockedWorkspace, items: Item[]) => Promise<void>) {
  const bufferOf = perStore(name, (store) => {
    store.onClose.push(() => flush(store));
    return {
      items: new Map<number, Item[]>(),
      timer: undefined as NodeJS.Timeout | undefined,
      saving: Promise.resolve(),
    };
  });

  function flush(store: Store): Promise<void> {
    const buffer = bufferOf(store);
    clearTimeout(buffer.timer);
    for (const [workspaceId, items] of buffer.items) {
      buffer.saving = buffer.saving
        .then(() => withWorkspace(store, workspaceId, (workspace) => save(workspace, items)))
        .catch((error) => log.warn({ err: error, name }, "Could not save some items"));
    }
    buffer.items.clear();
    return buffer.saving;
  }

  function add(store: Store, workspaceId: number, item: Item): void {
    const buffer = bufferOf(store);
    if (buffer.items.size === 0) buffer.timer = setTimeout(flush, DELAY, store).unref();
    const items = buffer.items.get(workspaceId) ?? [];
    items.push(item);
    buffer.items.set(workspaceId, items);
  }

  return { add, flush };
}
