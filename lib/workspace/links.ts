import { z } from "zod";
import type { Actor, Person, Role } from "../core/actor";
import { sha256 } from "../core/digest";
import { parseInput, text } from "../core/fields";
import { Refusal, refuseField } from "../core/refusal";
import { DAY } from "../core/time";
import type { Db } from "../store/database";
import type { Store } from "../store/store";
import type { LockedWorkspace } from "../store/write";
import { byPerson, replacePassword, withAccount } from "./account";
import { administer, logAction } from "./administer";
import { mintCredential } from "./credentials";
import { addMembership, emailInput, memberInput, requireMember } from "./members";
import { hashPassword, password, requirePasswords } from "./passwords";
import { checkPassword } from "./throttle";

const INVITATION_LIFETIME = 7 * DAY;
const RESET_LIFETIME = DAY;

async function issue(workspace: LockedWorkspace, actor: Actor, email: string, role: Role | null): Promise<string> {
  const { secret, digest } = mintCredential("link");
  const where = { workspaceId: workspace.id, email };
  const expiresAt = new Date(workspace.now + (role ? INVITATION_LIFETIME : RESET_LIFETIME));
  await workspace.db.link.deleteMany({ where });
  await workspace.db.link.create({
    data: { ...where, digest, role, issuedBy: actor.type === "user" ? actor.email : null, expiresAt },
  });
  return `${workspace.store.url}/join?token=${secret}`;
}

export function inviteMember(store: Store, actor: Actor, input: unknown): Promise<string> {
  return administer(store, actor, "administer", async (workspace, { roster }) => {
    const { email, role } = parseInput(memberInput, input);
    if (roster.members.has(email)) throw refuseField("email", "This person is a member already.", "conflict");
    logAction(workspace, actor, "member.invited", { email, role });
    return issue(workspace, actor, email, role);
  });
}

export function cancelInvitation(store: Store, actor: Actor, input: unknown): Promise<void> {
  return administer(store, actor, "administer", async (workspace) => {
    const { email } = parseInput(emailInput, input);
    const { count } = await workspace.db.link.deleteMany({
      where: { workspaceId: workspace.id, email, role: { not: null } },
    });
    if (count > 0) logAction(workspace, actor, "member.invite_cancelled", { email });
  });
}

export function issuePasswordReset(store: Store, actor: Actor, input: unknown): Promise<string> {
  return administer(store, actor, "administer", async (workspace, snapshot) => {
    const { email } = parseInput(emailInput, input);
    requirePasswords(store);
    requireMember(snapshot, email);
    if (actor.type !== "operator") await requireAdminMaySetPassword(workspace.db, workspace.id, email);
    logAction(workspace, actor, "member.reset_issued", { email });
    return issue(workspace, actor, email, null);
  });
}

/** Whoever sets a password can enter all of the account's workspaces, and an Admin answers for only one. */
async function requireAdminMaySetPassword(db: Db, workspaceId: number, email: string): Promise<void> {
  // It would also be a way round the provider's own checks.
  if ((await db.user.findUnique({ where: { email } }))?.identity)
    throw new Refusal("forbidden", `${email} uses single sign-on, and has no password.`);
  if ((await db.member.count({ where: { email, workspaceId: { not: workspaceId } } })) === 0) return;
  throw new Refusal(
    "forbidden",
    `${email} is also in another workspace, so only the server's operator can reset their password, with "countersign user reset".`,
  );
}

async function findLink(db: Db, token: string, now: number) {
  const link = await db.link.findFirst({ where: { digest: sha256(token), expiresAt: { gt: new Date(now) } } });
  if (!link) throw new Refusal("not_found", "This link has been used or has expired. Ask an Admin for a new one.");
  const user = await db.user.findUnique({ where: { email: link.email } });
  // An invitation never replaces a password, or any Admin could take over an account by inviting it.
  return {
    ...link,
    role: link.role as Role | null,
    needsCurrentPassword: link.role !== null && Boolean(user?.passwordHash),
  };
}

export async function describeLink(store: Store, token: string) {
  const { email, role, needsCurrentPassword, workspaceId } = await findLink(store.read, token, store.clock.now());
  const { name } = await store.read.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  return { email, role, needsCurrentPassword, workspace: name };
}

export async function redeemLink(store: Store, input: unknown): Promise<{ email: string; workspace: string }> {
  requirePasswords(store);
  const typed = parseInput(z.object({ token: text, password }), input);
  const { email, role, workspaceId, needsCurrentPassword } = await findLink(store.read, typed.token, store.clock.now());
  if (needsCurrentPassword && !(await checkPassword(store, email, typed.password, "invitation")).matches) {
    throw refuseField("password", "That is not the password of your account.");
  }
  const passwordHash = needsCurrentPassword ? null : await hashPassword(typed.password);

  return withAccount(
    store,
    email,
    async (transaction, workspaces) => {
      const workspace = await transaction.lock(workspaceId);
      const link = await findLink(transaction.db, typed.token, workspace.now);
      if (link.needsCurrentPassword !== needsCurrentPassword) {
        throw new Refusal("conflict", "Your account has just changed. Open the link again.");
      }
      if (passwordHash && link.issuedBy !== null) await requireAdminMaySetPassword(transaction.db, workspaceId, email);
      if (role) {
        const person: Person = { type: "user", door: "browser", workspaceId, email, role, credential: null };
        await addMembership(workspace, person, email, role);
      }
      if (passwordHash)
        await replacePassword(transaction, workspaces, { email, passwordHash, author: byPerson(email) });
      return { email, workspace: workspace.slug };
    },
    [workspaceId],
  );
}
