import { useState } from "react";
import { useDraft } from "../data/use-draft";

export interface Version {
  version: number;
  text: string;
}

/** The settings as this Admin is writing them, and the version that they began from. With no draft, those in force. */
export function usePolicyDraft(fromServer: Version) {
  // The answer to a save comes a moment before the page does.
  const [saved, setSaved] = useState(fromServer);
  const current = saved.version > fromServer.version ? saved : fromServer;
  const { draft, keep, discard } = useDraft<{ text: string; base: Version }>("policy");
  const { text, base } = draft ?? { text: current.text, base: current };

  return {
    current,
    text,
    base,
    isUnsaved: text !== current.text,
    write(next: string, from = base) {
      if (next === current.text) discard();
      else keep({ text: next, base: from });
    },
    noteSaved(version: Version) {
      setSaved(version);
      discard();
    },
  };
}
