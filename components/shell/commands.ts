import { useEffect } from "react";
import { useShortcut } from "./use-shortcut";

export interface PaletteCommand {
  label: string;
  key?: string | undefined;
  run(): void;
}

/** What the page can do right now. The palette reads it when it opens. */
export const pageCommands = new Set<PaletteCommand>();

/** Offers something in the command palette for as long as the component is there. Those with a key answer to it too. */
export function useCommands(commands: PaletteCommand[]): void {
  useEffect(() => {
    for (const command of commands) pageCommands.add(command);
    return () => {
      for (const command of commands) pageCommands.delete(command);
    };
  });
  const keys = commands.flatMap(({ key }) => key ?? []);
  useShortcut(keys.join(), (pressed) => commands.find(({ key }) => key === pressed)?.run(), {
    enabled: keys.length > 0,
  });
}
