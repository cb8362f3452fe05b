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
export function jottings<Note>(name: string, save: (workspace: LockedWorkspace, notes: Note[]) => Promise<void>) {
  const padOf = perStore(name, (store) => {
    store.onClose.push(() => flush(store));
    return {
      notes: new Map<number, Note[]>(),
      timer: undefined as NodeJS.Timeout | undefined,
      saving: Promise.resolve(),
    };
  });

  function flush(store: Store): Promise<void> {
    const pad = padOf(store);
    clearTimeout(pad.timer);
    for (const [workspaceId, notes] of pad.notes) {
      pad.saving = pad.saving
        .then(() => withWorkspace(store, workspaceId, (workspace) => save(workspace, notes)))
        .catch((error) => log.warn({ err: error, name }, "Could not save some notes"));
    }
    pad.notes.clear();
    return pad.saving;
  }

  function jot(store: Store, workspaceId: number, note: Note): void {
    const pad = padOf(store);
    if (pad.notes.size === 0) pad.timer = setTimeout(flush, DELAY, store).unref();
    const notes = pad.notes.get(workspaceId) ?? [];
    notes.push(note);
    pad.notes.set(workspaceId, notes);
  }

  return { jot, flush };
}
