import type { TargetKind } from "../kind";
import { InboxTarget } from "./inbox-target";

export const inboxKind: TargetKind = {
  traits: {
    reads: { from: "workspace", unchanged: "The other proposal is unchanged", again: "Restage", showsAction: false },
    verb: "run",
    keepsReceipts: false,
    canUndo: false,
    canLeaveOut: false,
    answersQueries: false,
    runsBeforeAnswering: false,
  },
  settings: null,
  capabilities: null,
  behaviour: ({ commit }) => ({ commit: commit ?? null }),
  secrets: () => [],
  open: ({ store, snapshot }) => new InboxTarget(store, snapshot),
};
