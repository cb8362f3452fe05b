import type { Actor, Person } from "../../core/actor";
import { isAbout } from "../../core/event";
import { closedObject, integerBetween, optional, parseInput } from "../../core/fields";
import { modeOf } from "../../core/files/folders";
import { anyPath, filePath, keyOf } from "../../core/files/path";
import { requirePermission } from "../../core/permissions";
import type { Policy } from "../../core/policy/rule";
import { Refusal } from "../../core/refusal";
import { toAuditEvent } from "../../store/chain";
import type { Row } from "../../store/database";
import { page, positiveInt } from "../../store/paging";
import type { Store } from "../../store/store";
import { currentSnapshot } from "../snapshot";
import { placeOf, readVersion } from "./versions";

const PAGE_SIZE = 200;
const HISTORY_SHOWN = 30;

export const fileListInput = closedObject({
  folder: optional(anyPath),
  limit: optional(integerBetween(1, 1_000)),
  cursor: optional(anyPath),
});

function entryOf({ path, version, size, updatedAt }: Row.File, { folders }: Policy) {
  return {
    path,
    type: version === null ? ("folder" as const) : ("file" as const),
    version,
    size,
    mode: modeOf(folders, version === null ? `${path}/` : path),
    updated_at: updatedAt.toISOString(),
  };
}

export type FileEntry = ReturnType<typeof entryOf>;

/** Every file or, with `folder`, the files and folders directly in it. The top one is `/`. */
export async function listFiles(store: Store, actor: Actor, input: unknown) {
  requirePermission(actor, "readFiles");
  const { folder, limit = PAGE_SIZE, cursor } = parseInput(fileListInput, input);
  const { policy } = await currentSnapshot(store, actor.workspaceId);
  const rows = await store.read.file.findMany({
    where: {
      workspaceId: actor.workspaceId,
      ...(folder === undefined ? { version: { not: null } } : { parent: keyOf(folder) }),
      ...(cursor && { key: { gt: keyOf(cursor) } }),
    },
    orderBy: { key: "asc" },
    take: limit + 1,
  });
  return page(
    rows.map((row) => entryOf(row, policy)),
    limit,
    (entry) => entry.path,
  );
}

export const fileInput = closedObject({ path: filePath, version: optional(positiveInt) });

export async function getFile(store: Store, actor: Actor, input: unknown) {
  requirePermission(actor, "readFiles");
  const asked = parseInput(fileInput, input);
  const { policy } = await currentSnapshot(store, actor.workspaceId);
  const { path, ...now } = await placeOf(store.read, actor.workspaceId, asked.path);
  const version = asked.version ?? now.version;
  const text = version && (await readVersion(store.read, actor.workspaceId, path, version));
  if (typeof text !== "string" || !version)
    throw new Refusal("not_found", `No such file${asked.version ? " or version" : ""}.`);
  return { path, text, version, mode: modeOf(policy.folders, path) };
}

/** Newest first: the versions of one file, or with no path those of all files. */
export async function fileHistory(store: Store, actor: Person, path: string | undefined, before?: number) {
  requirePermission(actor, "readFiles");
  const { workspaceId } = actor;
  const rows = await store.read.fileVersion.findMany({
    where: { workspaceId, ...(path && { key: keyOf(path) }), ...(before && { seq: { lt: before } }) },
    orderBy: path ? { version: "desc" } : { seq: "desc" },
    take: HISTORY_SHOWN + 1,
  });
  const events = await store.read.event.findMany({
    where: { workspaceId, seq: { in: rows.map(({ seq }) => seq) } },
    orderBy: { seq: "desc" },
  });
  return page(
    events.map(toAuditEvent).filter((event) => isAbout(event, "file")),
    HISTORY_SHOWN,
    (event) => event.seq,
  );
}
