import { sha256 } from "../../core/digest";
import type { NewEvent } from "../../core/event";
import type { FileEdit } from "../../core/files/edits";
import { foldersOf, keyOf, parentOf } from "../../core/files/path";
import { canonicalJson } from "../../core/json/stringify";
import type { Db } from "../../store/database";
import type { LockedWorkspace } from "../../store/write";

/** Where a path leads now. A file or folder that exists keeps the spelling that it has. */
export async function placeOf(db: Db, workspaceId: number, spelling: string) {
  const paths = [...foldersOf(spelling), spelling];
  const rows = await db.file.findMany({ where: { workspaceId, key: { in: paths.map(keyOf) } } });
  const found = paths.map((path) => rows.find(({ key }) => key === keyOf(path)));
  const depth = found.findLastIndex(Boolean);
  const own = found.at(-1);
  const fileAbove = found.slice(0, -1).find((row) => row?.version);
  return {
    path: [found[depth]?.path ?? [], spelling.split("/").slice(depth + 1)].flat().join("/"),
    version: own?.version ?? null,
    isFolder: own?.version === null,
    obstacle: fileAbove
      ? `${fileAbove.path} is a file, not a folder.`
      : own && !own.version
        ? `${own.path} is a folder.`
        : null,
  };
}

/** Why an edit cannot be made to the files as they are now, or null when it can. */
export async function whyOutdated(db: Db, workspaceId: number, edit: FileEdit): Promise<string | null> {
  const { path, version, obstacle } = await placeOf(db, workspaceId, edit.path);
  if (obstacle || version === edit.base_version) return obstacle;
  if (version === null) return `${path} has been deleted.`;
  return `${path} is at version ${version}, and this edit was made ${edit.base_version ? `to version ${edit.base_version}` : "as a new file"}.`;
}

/** Null where that version is a deletion, and undefined where there is no such version. */
export async function readVersion(db: Db, workspaceId: number, path: string, version: number) {
  const row = await db.fileVersion.findFirst({
    where: { workspaceId, key: keyOf(path), version },
  });
  if (!row?.hash) return row ? null : undefined;
  const { text } = await db.content.findFirstOrThrow({ where: { workspaceId, hash: row.hash } });
  return String(JSON.parse(text));
}

/** Makes the next version of a file, unless its text is the same. The caller has checked the edit's base under the same lock. */
export async function writeFile(
  workspace: LockedWorkspace,
  edit: FileEdit,
  author: Pick<NewEvent, "actor" | "door" | "proposal">,
) {
  const { db, id: workspaceId } = workspace;
  const { path } = await placeOf(db, workspaceId, edit.path);
  const key = keyOf(path);
  const last = await db.fileVersion.findFirst({ where: { workspaceId, key }, orderBy: { version: "desc" } });
  const version = (last?.version ?? 0) + 1;

  // Kept beside the log, so an export with content holds every version.
  const content = edit.text === null ? null : canonicalJson(edit.text);
  const hash = content && sha256(content);
  if (last && hash && last.hash === hash) return { path, version: last.version };
  if (content && hash) workspace.keep({ hash, text: content });
  const type = edit.text === null ? "file.deleted" : edit.base_version ? "file.edited" : "file.created";
  workspace.log({ type, ...author, data: { path, version, ...(hash && { content_hash: hash }) } });
  await db.fileVersion.create({ data: { workspaceId, key, version, path, hash, seq: workspace.head.seq } });

  if (edit.text === null) await removeEntry(workspace, key);
  else {
    for (const folder of foldersOf(path)) await putEntry(workspace, folder, null, 0);
    await putEntry(workspace, path, version, Buffer.byteLength(edit.text));
  }
  return { path, version };
}

async function putEntry(
  { db, id: workspaceId, now }: LockedWorkspace,
  path: string,
  version: number | null,
  size: number,
) {
  const key = keyOf(path);
  const state = { version, size, updatedAt: new Date(now) };
  await db.file.upsert({
    where: { workspaceId_key: { workspaceId, key } },
    create: { workspaceId, key, parent: parentOf(key), path, ...state },
    update: state,
  });
}

/** A folder goes with the last thing in it. */
async function removeEntry({ db, id: workspaceId }: LockedWorkspace, fileKey: string): Promise<void> {
  for (const key of [fileKey, ...foldersOf(fileKey).reverse()]) {
    if (await db.file.findFirst({ where: { workspaceId, parent: key } })) return;
    await db.file.deleteMany({ where: { workspaceId, key } });
  }
}
