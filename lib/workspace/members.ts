import { z } from "zod";
import { type Actor, ROLES, type Role } from "../core/actor";
import { email, oneOf, parseInput } from "../core/fields";
import { requirePermission } from "../core/permissions";
import { Refusal } from "../core/refusal";
import type { Store } from "../store/store";
import type { LockedWorkspace } from "../store/write";
import { administer, logChange, revisit } from "./administer";
import type { Snapshot } from "./snapshot";

export const memberInput = z.object({ email, role: oneOf(ROLES) });
export const emailInput = z.object({ email });

export function requireMember({ roster }: Snapshot, address: string): Role {
  const role = roster.members.get(address);
  if (!role) throw new Refusal("not_found", `${address} is not a member of this workspace.`);
  return role;
}

/** The version that the change being made will give the workspace. */
const nextVersion = (workspace: LockedWorkspace) => workspace.version + 1;

export async function addMembership(
  workspace: LockedWorkspace,
  actor: Actor,
  address: string,
  role: Role,
): Promise<void> {
  const { db, id: workspaceId } = workspace;
  const createdAt = new Date(workspace.now);
  await db.user.upsert({
    where: { email: address },
    create: { email: address, createdAt },
    update: { email: address },
  });
  const since = nextVersion(workspace);
  await db.member.create({
    data: { workspaceId, email: address, role, createdAt, editorSince: since, adminSince: since },
  });
  await db.link.deleteMany({ where: { workspaceId, email: address } });
  logChange(workspace, actor, "member.added", { email: address, role });
}

/** Adds a member or changes their role. In the browser people are invited instead, so that they consent. */
export function setMember(store: Store, actor: Actor, input: unknown): Promise<void> {
  return administer(store, actor, "administer", async (workspace, snapshot) => {
    const { email: address, role } = parseInput(memberInput, input);
    if (actor.type === "operator" && !snapshot.roster.members.has(address)) {
      return addMembership(workspace, actor, address, role);
    }
    const was = requireMember(snapshot, address);
    if (was === role) return;
    await stepDown(workspace, snapshot, address);
    const data = {
      role,
      ...(was === "viewer" && { editorSince: nextVersion(workspace) }),
      ...(role === "admin" && { adminSince: nextVersion(workspace) }),
    };
    await workspace.db.member.updateMany({ where: { workspaceId: workspace.id, email: address }, data });
    logChange(workspace, actor, "member.role_changed", { email: address, role, was });
  });
}

export function removeMember(store: Store, actor: Actor, input: unknown): Promise<void> {
  return administer(store, actor, "administer", async (workspace, snapshot) => {
    const { email: address } = parseInput(emailInput, input);
    const was = requireMember(snapshot, address);
    const where = { workspaceId: workspace.id, email: address };
    await stepDown(workspace, snapshot, address);
    await workspace.db.link.deleteMany({ where });
    await workspace.db.member.deleteMany({ where });
    // An account that belongs nowhere goes too, and its password and sessions with it.
    await workspace.db.user.deleteMany({ where: { email: address, memberships: { none: {} } } });
    logChange(workspace, actor, "member.removed", { email: address, was });
  });
}

/** What rested on someone's role ends with it: the links that they issued and the approvals that they gave. */
async function stepDown(workspace: LockedWorkspace, { roster }: Snapshot, address: string): Promise<void> {
  const admins = [...roster.members].filter(([, role]) => role === "admin");
  if (admins.length === 1 && admins[0]?.[0] === address) {
    throw new Refusal("conflict", `${address} is the last Admin. Make someone else an Admin first.`);
  }
  await workspace.db.link.deleteMany({ where: { workspaceId: workspace.id, issuedBy: address } });
  await revisit(workspace, { status: "approved" });
}

export async function listMembers(store: Store, actor: Actor) {
  requirePermission(actor, "administer");
  const where = { workspaceId: actor.workspaceId };
  const members = await store.read.member.findMany({ where, orderBy: { email: "asc" } });
  const invitations = await store.read.link.findMany({
    where: { ...where, role: { not: null }, expiresAt: { gt: new Date(store.clock.now()) } },
    orderBy: { email: "asc" },
  });
  return {
    members: members.map((row) => ({ email: row.email, role: row.role as Role, since: row.createdAt.toISOString() })),
    invitations: invitations.map((row) => ({
      email: row.email,
      role: row.role as Role,
      expiresAt: row.expiresAt.toISOString(),
    })),
  };
}

export type MemberList = Awaited<ReturnType<typeof listMembers>>;
