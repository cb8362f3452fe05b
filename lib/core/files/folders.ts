import type { Rule } from "../policy/rule";
import { foldersOf, keyOf } from "./path";

export const FOLDER_MODES = ["direct", "propose", "locked"] as const;
export type FolderMode = (typeof FOLDER_MODES)[number];

/** Modes by the key of a folder's path. */
export type Folders = ReadonlyMap<string, FolderMode>;

const DEFAULTS: [string, FolderMode][] = [
  ["artifacts", "direct"],
  ["agents", "locked"],
  ["skills", "locked"],
];

/** Settings add to the defaults, so that naming one folder does not unlock the others. */
export function foldersFrom(modes: Record<string, FolderMode> = {}): Folders {
  return new Map([...DEFAULTS, ...Object.entries(modes).map(([path, mode]) => [keyOf(path), mode] as const)]);
}

/** The nearest folder with a mode decides, and a dot-folder is locked unless the settings name it. */
export function modeOf(folders: Folders, path: string): FolderMode {
  const key = keyOf(path);
  const inherited = foldersOf(key).map(
    (folder) => folders.get(folder) ?? (/(^|\/)\.[^/]*$/.test(folder) ? "locked" : undefined),
  );
  // A file with the name of a direct folder would block that folder.
  const own = folders.get(key) === "direct" ? undefined : folders.get(key);
  return own ?? inherited.findLast(Boolean) ?? folders.get("") ?? "propose";
}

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
