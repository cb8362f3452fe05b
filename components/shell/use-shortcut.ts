import type { KeyboardEvent } from "react";
import { useHotkeys } from "react-hotkeys-hook";

/** A tick box takes no letters, and a dialog's field keeps the focus for a moment after the dialog has closed. */
const TEXT_FIELDS = ":is(input:not([type=checkbox]), textarea):not(dialog *)";

/** A key that acts on the page behind no dialog. Held down, it acts once unless it `repeats`. */
export function useShortcut(key: string, act: (key: string) => void, { enabled = true, repeats = false } = {}): void {
  useHotkeys(
    key,
    (event) => {
      const isTyping = event.target instanceof Element && event.target.matches(TEXT_FIELDS);
      if (isTyping || document.querySelector("dialog[open]") || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (repeats || !event.repeat) act(event.key.toLowerCase());
    },
    // By character, so the keys are where their labels are on any layout, with or without Shift.
    { enabled, useKey: true, ignoreModifiers: true, enableOnFormTags: true },
  );
}

/** For a menu that acts as soon as it changes. Closed and focused, it would take a shortcut for the start of an option. */
export function ignoreLetters(event: KeyboardEvent): void {
  if (/^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey) event.preventDefault();
}
