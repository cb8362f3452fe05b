import type { Folders } from "../files/folders";
import { modeOf } from "../files/folders";
import type { Rule } from "./rule";

/** An ordinary allow rule, so that any stricter rule or claim still holds a direct write back. */
export function directFolderRule(folders: Folders): Rule {
  return {
    name: "direct-folder",
    outcome: "allow",
    reason: "The folder is direct, and the key may write to it.",
    when: null,
    readsClaims: false,
    settles: true,
    matches: ({ envelope: { changes = [] }, writesFiles = false }) =>
      writesFiles && changes.every((change) => change.kind === "file" && modeOf(folders, change.path) === "direct"),
    risk: null,
    approvers: [],
    approvals: 0,
    independent: false,
    expiresIn: null,
    escalation: null,
    rechecks: [],
    limit: null,
  };
}
