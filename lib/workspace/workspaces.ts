import { z } from "zod";
import type { Actor, Operator, Person, Role } from "../core/actor";
import { name, parseInput, word } from "../core/fields";
import { requirePermission } from "../core/permissions";
import { Refusal, refuseField } from "../core/refusal";
import { sentenceCase } from "../core/text";
import type { Store } from "../store/store";
import { type LockedWorkspace, type Transaction, write } from "../store/write";
import { administer, logAction } from "./administer";
import { addMembership } from "./members";

export const DEFAULT_WORKSPACE = "default";

const slug = word.regex(
  /^[a-z0-9][a-z0-9-]{0,39}$/,
  "Use up to 40 letters, digits and hyphens, starting with a letter or digit.",
);
const newWorkspace = z.object({ slug, name });

/** Creates the workspace unless its slug is taken, and locks it either way. A new one has an empty log. */
export async function lockOrInsert(store: Store, { db, lock }: Transaction, fields: z.output<typeof newWorkspace>) {
  const createdAt = new Date(store.clock.now());
  const { id } = await db.workspace.upsert({
    where: { slug: fields.slug },
    create: { ...fields, createdAt, version: 0, lastProposal: 0, lastSeq: 0, lastAt: new Date(0) },
    update: { slug: fields.slug },
  });
  const workspace = await lock(id);
  return { workspace, isNew: workspace.head.seq === 0 };
}

export function logCreation(workspace: LockedWorkspace, actor: Actor, name: string): void {
  logAction(workspace, actor, "workspace.created", { slug: workspace.slug, name });
}

/** The command line's actor in a workspace, which is created on first use. */
export async function operatorOf(
  store: Store,
  input: unknown,
  beforeCreating?: (slug: string) => void,
): Promise<Operator> {
  const wanted = parseInput(z.object({ workspace: slug }), { workspace: input }).workspace;
  const operator = (workspaceId: number): Operator => ({ type: "operator", door: "cli", workspaceId });
  const existing = await store.read.workspace.findUnique({ where: { slug: wanted } });
  if (existing) return operator(existing.id);
  if (wanted !== DEFAULT_WORKSPACE) beforeCreating?.(wanted);
  return write(store, async (transaction) => {
    const name = sentenceCase(wanted);
    const { workspace, isNew } = await lockOrInsert(store, transaction, { slug: wanted, name });
    if (isNew) logCreation(workspace, operator(workspace.id), name);
    return operator(workspace.id);
  });
}

/** An Admin of any workspace may start another, and is its first Admin. */
export async function createWorkspace(
  store: Store,
  creator: Actor,
  input: unknown,
): Promise<{ slug: string; id: number }> {
  requirePermission(creator, "administer");
  const fields = parseInput(newWorkspace, input);
  return write(store, async (transaction) => {
    const { workspace, isNew } = await lockOrInsert(store, transaction, fields);
    if (!isNew) throw refuseField("slug", "A workspace with this slug exists already.", "conflict");
    logCreation(workspace, creator, fields.name);
    if (creator.type === "user") await addMembership(workspace, creator, creator.email, "admin");
    return { slug: workspace.slug, id: workspace.id };
  });
}

export function renameWorkspace(store: Store, actor: Actor, input: unknown): Promise<void> {
  return administer(store, actor, "administer", async (workspace) => {
    const data = parseInput(z.object({ name }), input);
    await workspace.db.workspace.update({ where: { id: workspace.id }, data });
    logAction(workspace, actor, "workspace.renamed", data);
  });
}

export interface Membership {
  id: number;
  slug: string;
  name: string;
  role: Role;
}

export async function workspacesOf(store: Store, email: string): Promise<Membership[]> {
  const rows = await store.read.member.findMany({
    where: { email },
    select: { role: true, workspace: { select: { id: true, slug: true, name: true } } },
    orderBy: { workspaceId: "asc" },
  });
  return rows.map(({ role, workspace }) => ({ ...workspace, role: role as Role }));
}

/** A signed-in person's actor in one workspace. One that they are not in looks like one that does not exist. */
export function personIn(memberships: Membership[], email: string, workspaceSlug: string): Person {
  const membership = memberships.find((one) => one.slug === workspaceSlug);
  if (!membership) throw new Refusal("not_found", "No such workspace, or you are no longer a member of it.");
  return { type: "user", door: "browser", workspaceId: membership.id, email, role: membership.role, credential: null };
}

/** For the command line, whose operator is above any one workspace. */
export function allWorkspaces(store: Store) {
  return store.read.workspace.findMany({ select: { slug: true, name: true }, orderBy: { id: "asc" } });
}
