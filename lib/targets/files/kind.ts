import type { TargetKind } from "../kind";
import { FilesTarget } from "./files-target";

export const filesKind: TargetKind = {
  traits: {
    reads: { from: "workspace", unchanged: "The files are unchanged", again: "Rebase", showsAction: true },
    verb: "save",
    keepsReceipts: false,
    canUndo: true,
    canLeaveOut: false,
    answersQueries: false,
    // So that an agent can read a write to a direct folder straight back.
    runsBeforeAnswering: true,
  },
  settings: null,
  capabilities: null,
  behaviour: () => ({}),
  secrets: () => [],
  open: ({ store, snapshot }) => new FilesTarget(store, snapshot),
};
