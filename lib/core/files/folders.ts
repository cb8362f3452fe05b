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

export function whyLocked(folders: Folders, path: string): string | null {
  return modeOf(folders, path) === "locked" ? `${path} is in a locked folder, which only people change.` : null;
}
