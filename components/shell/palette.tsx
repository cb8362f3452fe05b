import { clsx } from "clsx";
import { Command } from "cmdk";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { flushSync } from "react-dom";
import { wordsOf } from "@/lib/core/text";
import { VIEW_NAMES } from "@/lib/core/view/list";
import { inboxUrl, VIEWS } from "../inbox/views";
import { Dialog } from "../ui/dialog";
import { CONTROL } from "../ui/field";
import { Kbd } from "../ui/kbd";
import { pageUrl } from "../ui/page-link";
import type { PaletteCommand } from "./commands";
import { pageCommands } from "./commands";
import { pagesFor, settingsTabsFor } from "./pages";
import { useWorkspace } from "./workspace-context";

const ITEM =
  "flex min-h-9 cursor-pointer items-center justify-between gap-3 rounded-md px-2.5 data-[selected=true]:bg-selected";

export default function Palette({ onClose }: { onClose(): void }) {
  const { slug, role } = useWorkspace();
  const router = useRouter();
  const [typed, setTyped] = useState("");
  const [here] = useState(() => [...pageCommands].reverse());
  const go = (label: string, url: string): PaletteCommand => ({ label, run: () => router.push(url) });

  const commands = [
    ...here,
    ...VIEW_NAMES.map((view) => go(`Go to ${VIEWS[view].label}`, inboxUrl(slug, { view }))),
    ...[...pagesFor(role), ...settingsTabsFor(role)].map(({ to, label }) => go(`Go to ${label}`, pageUrl(slug, to))),
  ];
  const words = wordsOf(typed);
  const shown = [
    ...commands.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word))),
    ...(typed.trim() ? [go(`Search for “${typed.trim()}”`, inboxUrl(slug, { view: "history", q: typed.trim() }))] : []),
  ];

  return (
    <Dialog title="Commands" onClose={onClose}>
      <Command label="Command" shouldFilter={false} loop className="grid grid-cols-1 gap-2">
        <Command.Input
          data-autofocus
          value={typed}
          onValueChange={setTyped}
          placeholder="Type a command, or search"
          maxLength={200}
          className={clsx(CONTROL, "h-9")}
        />
        <Command.List className="-mx-1 h-72 overflow-y-auto">
          {shown.map(({ label, key, run }) => (
            <Command.Item
              key={label}
              value={label}
              className={ITEM}
              onSelect={() => {
                // Closed first, so that it gives the focus back before the command takes it.
                flushSync(onClose);
                run();
              }}
            >
              <span className="truncate">{label}</span>
              {key && <Kbd decorative>{key.toUpperCase()}</Kbd>}
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  );
}
