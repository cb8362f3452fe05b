import { useHotkeys } from "react-hotkeys-hook";

/** A key that acts on the page behind no dialog. Held down, it acts once unless it `repeats`. */
export function useShortcut(key: string, act: () => void, { enabled = true, repeats = false } = {}): void {
  useHotkeys(
    key,
    (event) => {
      if (document.querySelector("dialog[open]") || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (repeats || !event.repeat) act();
    },
    // By character, so the keys are where their labels are on any layout, with or without Shift.
    { enabled, useKey: true, ignoreModifiers: true },
  );
}
