import type { Actor, Person } from "../core/actor";
import { closedObject, integerBetween, jsonObject, optional, parseInput } from "../core/fields";
import { fileEdit } from "../core/files/edits";
import { filePath } from "../core/files/path";
import type { Json } from "../core/json/value";
import { by } from "../core/lifecycle/draft";
import { asProposer, requireTargetScope } from "../core/lifecycle/submit";
import { requirePermission } from "../core/permissions";
import { Refusal } from "../core/refusal";
import { positiveInt } from "../store/paging";
import { parseState } from "../store/proposals";
import type { Store } from "../store/store";
import { administer } from "../workspace/administer";
import { readVersion, whyOutdated, writeFile } from "../workspace/files/versions";
import { outdateProposalsFor } from "../writer/outdate-files";
import { envelopeAround, submitEnvelope } from "./submit";

const PENDING_READ = 1_000;

/** Builds the envelope that one edit stands for, and submits it like any other. */
export function proposeFileEdit(store: Store, actor: Actor, path: Json, input: Json, headerKey?: string) {
  const agent = asProposer(actor);
  requireTargetScope(agent, "files");
  const { text, base_version = null, ...fields } = parseInput(jsonObject, input);
  const edit = parseInput(fileEdit, { path, text, base_version });
  return submitEnvelope(store, agent, envelopeAround(fields, { name: "files", operation: "write" }, edit), headerKey);
}

/** An Editor's own change, which needs no review and may be in any folder. */
export function editFile(store: Store, actor: Actor, input: unknown) {
  return administer(store, actor, "editFiles", async (workspace) => {
    const edit = parseInput(fileEdit, input);
    const outdated = await whyOutdated(workspace.db, workspace.id, edit);
    if (outdated) throw new Refusal("conflict", `Nothing was saved: ${outdated}`);
    if (edit.text === null && edit.base_version === null) throw new Refusal("not_found", "No such file.");
    const written = await writeFile(workspace, edit, by(actor));
    if (written.version !== edit.base_version) await outdateProposalsFor(workspace, [written.path]);
    return written;
  });
}

const restoreInput = closedObject({
  path: filePath,
  version: integerBetween(0, 2 ** 31 - 1),
  base_version: optional(positiveInt),
});

/** Makes an earlier text the next version. Version 0 is from before the file existed. */
export async function restoreFile(store: Store, actor: Actor, input: unknown) {
  requirePermission(actor, "editFiles");
  const { path, version, base_version } = parseInput(restoreInput, input);
  const text = version === 0 ? null : await readVersion(store.read, actor.workspaceId, path, version);
  if (text === undefined) throw new Refusal("not_found", "No such file or version.");
  return editFile(store, actor, { path, text, base_version });
}

/** The newest proposals that wait to change files. */
export async function pendingFileEdits(store: Store, actor: Person) {
  requirePermission(actor, "readFiles");
  const rows = await store.read.proposal.findMany({
    where: { workspaceId: actor.workspaceId, target: "files", status: "pending" },
    select: { state: true },
    orderBy: { id: "desc" },
    take: PENDING_READ,
  });
  return rows
    .map(parseState)
    .map(({ id, agent, revision }) => ({ id, agent: agent.name, title: revision.title, files: revision.files ?? [] }));
}
