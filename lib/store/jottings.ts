import { SECOND } from "../core/time";
import { log } from "./log";
import type { Store } from "./store";
import { perStore } from "./store";

const DELAY = SECOND;

/**
 * Notes that are worth keeping but not worth a commit each, such as when an agent was last seen. They are saved
 * together a moment later, and a crash may lose that moment's.
 */
export function jottings<Note>(name: string, save: (store: Store, notes: Note[]) => Promise<unknown>) {
  const padOf = perStore(name, (store) => {
    const pad = { notes: [] as Note[], timer: undefined as NodeJS.Timeout | undefined, saving: Promise.resolve() };
    store.onClose.push(() => flush(store));
    return pad;
  });

  function flush(store: Store): Promise<void> {
    const pad = padOf(store);
    clearTimeout(pad.timer);
    const notes = pad.notes.splice(0);
    pad.saving = pad.saving.then(async () => {
      if (notes.length > 0)
        await save(store, notes).catch((error) => log.warn({ err: error, name }, "Could not save some notes"));
    });
    return pad.saving;
  }

  function jot(store: Store, note: Note): void {
    const pad = padOf(store);
    if (pad.notes.push(note) === 1) pad.timer = setTimeout(flush, DELAY, store).unref();
  }

  return { jot, flush };
}
