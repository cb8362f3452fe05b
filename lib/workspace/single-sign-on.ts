import { z } from "zod";
import type { Actor, Person, Role, Session } from "../core/actor";
import type { Author } from "../core/event";
import { email, name, parseInput } from "../core/fields";
import { by } from "../core/lifecycle/draft";
import { requirePermission } from "../core/permissions";
import { Refusal } from "../core/refusal";
import { log } from "../store/log";
import type { Store } from "../store/store";
import type { LockedWorkspace, Transaction } from "../store/write";
import { byPerson, logInEach, withAccount } from "./account";
import { addMembership } from "./members";
import type { Visitor } from "./sessions";
import { openSession } from "./sessions";

const claimsSchema = z.object({
  iss: z.string(),
  sub: z.string().min(1),
  email: email.optional().catch(undefined),
  // Amazon Cognito sends it as text.
  email_verified: z
    .union([z.literal(true), z.literal("true")])
    .optional()
    .catch(undefined),
});

function identityFor(issuer: string, subject: string): string {
  return JSON.stringify([issuer.replace(/\/$/, ""), subject]);
}

/** An account has a password or an identity, never both: whoever chose the password may not be the address's owner. */
async function linkIdentity(
  { db }: Transaction,
  workspaces: LockedWorkspace[],
  address: string,
  identity: string,
  author: Author,
): Promise<void> {
  await db.user.update({ where: { email: address }, data: { identity, passwordHash: null } });
  await db.session.deleteMany({ where: { email: address } });
  await db.link.deleteMany({ where: { email: address, role: null } });
  logInEach(workspaces, { type: "member.linked", ...author, data: { email: address, identity: JSON.parse(identity) } });
}

/**
 * Signs in whom the provider vouches for. A known identity needs nothing more. A new one needs a verified address
 * that is a member's or is invited. Null for anyone else, and for them nothing is stored.
 */
export async function signInWithProvider(store: Store, claims: unknown, visitor: Visitor): Promise<Session | null> {
  const { iss, sub, email: stated, email_verified: isVerified } = parseInput(claimsSchema, claims);
  const identity = identityFor(iss, sub);
  // Under an alias of the issuer, a subject that the operator named would never match.
  if (identity !== identityFor(store.config.oidc?.issuer ?? "", sub)) {
    log.error({ issuer: iss }, "The provider names another issuer. Set COUNTERSIGN_OIDC_ISSUER to that one");
    throw new Refusal("unavailable", "Single sign-on is set up with the wrong issuer.");
  }
  const address = (await store.read.user.findUnique({ where: { identity } }))?.email ?? (isVerified && stated);
  if (!address) return null;

  const invited = { email: address, role: { not: null }, expiresAt: { gt: new Date(store.clock.now()) } };
  const invitingIds = (await store.read.link.findMany({ where: invited })).map(({ workspaceId }) => workspaceId);
  if (invitingIds.length === 0 && !(await store.read.user.findUnique({ where: { email: address } }))) return null;

  return withAccount(
    store,
    address,
    async (transaction, workspaces) => {
      const { db, lock } = transaction;
      const known = (await db.user.findUnique({ where: { email: address } }))?.identity;
      // The address has passed to someone else at the provider. The account has not.
      if (known && known !== identity) return null;

      for (const { workspaceId, role } of await db.link.findMany({
        where: { ...invited, workspaceId: { in: invitingIds } },
      })) {
        const person: Person = {
          type: "user",
          door: "browser",
          workspaceId,
          email: address,
          role: role as Role,
          credential: null,
        };
        workspaces.push(await lock(workspaceId));
        await addMembership(await lock(workspaceId), person, address, person.role);
      }
      if (workspaces.length === 0) return null;

      if (!known) await linkIdentity(transaction, workspaces, address, identity, byPerson(address));
      logInEach(workspaces, {
        type: "session.signed_in",
        ...byPerson(address),
        data: { address: visitor.address, through: iss },
      });
      return openSession(store, db, address, visitor);
    },
    invitingIds,
  );
}

/** For a provider that does not say whether an address is verified, the operator names the subject. */
export async function setSubject(store: Store, actor: Actor, input: unknown): Promise<void> {
  requirePermission(actor, "operate");
  const fields = parseInput(z.object({ email, subject: name }), input);
  if (!store.config.oidc) throw new Refusal("invalid", "Set COUNTERSIGN_OIDC_ISSUER and its client's variables first.");
  const identity = identityFor(store.config.oidc.issuer, fields.subject);
  const holder = await store.read.user.findUnique({ where: { identity } });
  if (holder && holder.email !== fields.email) throw new Refusal("conflict", `That subject is ${holder.email}.`);
  await withAccount(store, fields.email, (transaction, workspaces) =>
    linkIdentity(transaction, workspaces, fields.email, identity, by(actor)),
  );
}
