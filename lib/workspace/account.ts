import { z } from "zod";
import type { Session } from "../core/actor";
import { type Actor, type Door, identityOf } from "../core/actor";
import type { Author, NewEvent } from "../core/event";
import { email, parseInput, text } from "../core/fields";
import { Refusal, refuseField } from "../core/refusal";
import type { Store } from "../store/store";
import { type LockedWorkspace, type Transaction, write } from "../store/write";
import { hashPassword, password } from "./passwords";
import { checkPassword } from "./throttle";

/** An account spans workspaces, so a change to it locks all of them and is logged in each. */
export async function withAccount<Result>(
  store: Store,
  address: string,
  change: (transaction: Transaction, workspaces: LockedWorkspace[]) => Promise<Result>,
  alsoLock: number[] = [],
): Promise<Result> {
  const memberships = await store.read.member.findMany({ where: { email: address } });
  const workspaceIds = memberships.map((membership) => membership.workspaceId);
  return write(store, async (transaction) => {
    const workspaces: LockedWorkspace[] = [];
    for (const id of [...workspaceIds, ...alsoLock].sort((a, b) => a - b)) await transaction.lock(id);
    for (const id of workspaceIds) workspaces.push(await transaction.lock(id));
    return change(transaction, workspaces);
  });
}

export function logInEach(workspaces: LockedWorkspace[], event: NewEvent): void {
  for (const workspace of workspaces) workspace.log(event);
}

export function byPerson(address: string, door: Door = "browser"): Author {
  return { actor: { type: "user", email: address }, door };
}

/** A new password ends whatever the old one opened, but for the session that set it. */
export async function replacePassword(
  { db }: Transaction,
  workspaces: LockedWorkspace[],
  change: { email: string; passwordHash: string; author: Author; keepSession?: string },
): Promise<void> {
  const where = { email: change.email };
  await db.user.update({ where, data: { passwordHash: change.passwordHash, identity: null } });
  await db.session.deleteMany({ where: { ...where, id: { not: change.keepSession ?? "" } } });
  await db.link.deleteMany({ where: { ...where, role: null } });
  logInEach(workspaces, { type: "member.password_changed", ...change.author, data: where });
}

export async function changePassword(store: Store, session: Session, input: unknown): Promise<void> {
  const { current, next } = parseInput(z.object({ current: text, next: password }), input);
  if (!(await checkPassword(store, session.email, current, session.id)).matches) {
    throw refuseField("current", "That is not your current password.");
  }
  const change = {
    email: session.email,
    passwordHash: await hashPassword(next),
    author: byPerson(session.email),
    keepSession: session.id,
  };
  await withAccount(store, session.email, (transaction, workspaces) =>
    replacePassword(transaction, workspaces, change),
  );
}

export const passwordInput = z.object({ email, password });

export async function setPassword(store: Store, actor: Actor, input: unknown): Promise<void> {
  if (actor.type !== "operator") throw new Refusal("forbidden", "Only the command line sets someone else's password.");
  const fields = parseInput(passwordInput, input);
  const author = { actor: identityOf(actor), door: actor.door };
  const change = { email: fields.email, passwordHash: await hashPassword(fields.password), author };
  await withAccount(store, fields.email, (transaction, workspaces) => replacePassword(transaction, workspaces, change));
}

export async function signInMethodOf(store: Store, address: string): Promise<"password" | "provider" | null> {
  const user = await store.read.user.findUnique({ where: { email: address } });
  return user?.identity ? "provider" : user?.passwordHash && store.config.hasPasswords ? "password" : null;
}
