import { useState } from "react";
import { Dialog } from "../ui/dialog";
import { Kbd } from "../ui/kbd";
import { useShortcut } from "./use-shortcut";

const SHORTCUTS = [
  ["J", "Next proposal"],
  ["K", "Previous proposal"],
  ["A", "Approve"],
  ["R", "Reject"],
  ["C", "Request changes"],
  ["E", "Edit"],
  ["W", "Why?"],
  ["X", "Select, to decide several at once"],
  ["G", "Group by agent and operation"],
  ["/", "Search"],
  ["Ctrl K", "Commands"],
  ["Ctrl Enter", "Send a form"],
  ["?", "This list"],
];

export function ShortcutsButton({ className }: { className: string }) {
  const [isOpen, setOpen] = useState(false);
  useShortcut("?", () => setOpen(true));
  return (
    <>
      <button type="button" aria-keyshortcuts="?" className={className} onClick={() => setOpen(true)}>
        Shortcuts <Kbd decorative>?</Kbd>
      </button>
      {isOpen && (
        <Dialog title="Keyboard shortcuts" onClose={() => setOpen(false)}>
          <dl className="grid gap-2 text-sm">
            {SHORTCUTS.map(([key, meaning]) => (
              <div key={key} className="flex justify-between">
                <dt>{meaning}</dt>
                <dd className="flex">
                  <Kbd>{key}</Kbd>
                </dd>
              </div>
            ))}
          </dl>
        </Dialog>
      )}
    </>
  );
}
