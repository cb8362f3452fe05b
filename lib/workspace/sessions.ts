import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Session } from "../core/actor";
import { email, parseInput, text } from "../core/fields";
import { Refusal } from "../core/refusal";
import { shorten, storable } from "../core/text";
import { DAY } from "../core/time";
import type { Db } from "../store/database";
import type { Store } from "../store/store";
import { byPerson, logInEach, withAccount } from "./account";
import { checkPassword } from "./throttle";

export const SESSION_LIFETIME = 14 * DAY;

export interface Visitor {
  address: string;
  browser: string;
}

function wrongCredentials(): Refusal {
  return new Refusal("unauthenticated", "That email and password do not match.");
}

export async function signIn(store: Store, input: unknown, visitor: Visitor): Promise<Session> {
  const typed = parseInput(z.object({ email, password: text.max(1_000, "Use at most 1,000 characters.") }), input);
  const { matches, user } = await checkPassword(store, typed.email, typed.password, visitor.address);
  if (!user) throw wrongCredentials();

  const session = await withAccount(store, user.email, async ({ db }, workspaces) => {
    // The password may have been replaced while it was being tested.
    const current = await db.user.count({ where: { email: user.email, passwordHash: user.passwordHash } });
    const succeeded = matches && current > 0;
    const type = succeeded ? "session.signed_in" : "session.sign_in_failed";
    logInEach(workspaces, { type, ...byPerson(user.email), data: { address: visitor.address } });
    if (!succeeded) return null;

    return openSession(store, db, user.email, visitor);
  });
  if (!session) throw wrongCredentials();
  return session;
}

export async function openSession(store: Store, db: Db, address: string, visitor: Visitor): Promise<Session> {
  const now = store.clock.now();
  await db.session.deleteMany({ where: { email: address, expiresAt: { lte: new Date(now) } } });
  return db.session.create({
    data: {
      id: randomUUID(),
      email: address,
      browser: storable(shorten(visitor.browser, 300)),
      createdAt: new Date(now),
      expiresAt: new Date(now + SESSION_LIFETIME),
    },
    select: { id: true, email: true },
  });
}

/** Looked up on every request: a cookie alone would outlive a removal. */
export function findSession(store: Store, id: string): Promise<Session | null> {
  return store.read.session.findFirst({
    where: { id, expiresAt: { gt: new Date(store.clock.now()) } },
    select: { id: true, email: true },
  });
}

export async function listSessions(store: Store, current: Session) {
  const rows = await store.read.session.findMany({
    where: { email: current.email, expiresAt: { gt: new Date(store.clock.now()) } },
    orderBy: { createdAt: "desc" },
  });
  return rows.map(({ id, browser, createdAt }) => ({
    id,
    browser,
    since: createdAt.toISOString(),
    isCurrent: id === current.id,
  }));
}

export type SessionList = Awaited<ReturnType<typeof listSessions>>;

/** Ends one of the person's own sessions. */
export function endSession(store: Store, current: Session, input: unknown): Promise<void> {
  const { id } = parseInput(z.object({ id: z.uuid() }), input);
  return withAccount(store, current.email, async ({ db }, workspaces) => {
    const { count } = await db.session.deleteMany({ where: { id, email: current.email } });
    if (count > 0) logInEach(workspaces, { type: "session.ended", ...byPerson(current.email), data: {} });
  });
}
