import { z } from "zod";
import type { Person } from "../core/actor";
import { optional, parseInput } from "../core/fields";
import { modeOf } from "../core/files/folders";
import { anyPath, foldersOf, parentOf } from "../core/files/path";
import { requirePermission } from "../core/permissions";
import { pendingFileEdits } from "../proposals/files";
import { pageCursor, positiveInt } from "../store/paging";
import type { Store } from "../store/store";
import { fileHistory, listFiles } from "../workspace/files/read";
import { placeOf, readVersion } from "../workspace/files/versions";
import { currentSnapshot } from "../workspace/snapshot";

const screenInput = z.object({
  path: optional(anyPath),
  version: optional(positiveInt),
  before: pageCursor,
  after: optional(anyPath),
});

/** All that the Files page shows for one path, which may be a folder, a file, or a file that was deleted. */
export async function filesScreen(store: Store, person: Person, input: unknown) {
  requirePermission(person, "readFiles");
  const { path: asked = "", version, before, after } = parseInput(screenInput, input);
  const { workspaceId } = person;
  const place = await placeOf(store.read, workspaceId, asked);
  const { path } = place;
  const isFolder = path === "" || place.isFolder;

  // Only the folders on the way are read, so the page costs the same however many files there are.
  const open = [...new Set(["", ...foldersOf(path), ...(isFolder ? [path] : [])])];
  const tree = await Promise.all(
    open.map(async (folder) => ({
      folder,
      ...(await listFiles(store, person, {
        folder: `/${folder}`,
        cursor: after && parentOf(after) === folder ? after : null,
      })),
    })),
  );

  const textAt = async (number: number | null | undefined) =>
    number ? ((await readVersion(store.read, workspaceId, path, number)) ?? null) : null;
  return {
    path,
    isFolder,
    mode: modeOf((await currentSnapshot(store, workspaceId)).policy.folders, isFolder ? `${path}/` : path),
    version: place.version,
    text: version ? null : await textAt(place.version),
    change: version ? { version, before: await textAt(version - 1), after: await textAt(version) } : null,
    tree,
    history: isFolder && path ? null : await fileHistory(store, person, path, before),
    pending: await pendingFileEdits(store, person),
  };
}

export type FilesScreen = Awaited<ReturnType<typeof filesScreen>>;
