import type { TargetKind } from "../kind";
import { HttpTarget } from "./http-target";
import type { HttpSettings } from "./settings";
import { httpSettings } from "./settings";

export const httpKind: TargetKind<HttpSettings> = {
  traits: {
    reads: null,
    verb: "run",
    keepsReceipts: false,
    canUndo: false,
    canLeaveOut: false,
    answersQueries: false,
    runsBeforeAnswering: false,
  },
  settings: httpSettings,
  capabilities: null,
  behaviour: ({ url }) => ({ url }),
  secrets: ({ secret }) => [secret],
  open: (context) => new HttpTarget(context),
};
