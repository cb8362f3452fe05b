import { createHmac, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import type { Person } from "../core/actor";
import { sha256 } from "../core/digest";
import { email, name, optional, parseInput, text } from "../core/fields";
import { Refusal } from "../core/refusal";
import type { Db } from "../store/database";
import { deriveKey } from "../store/secret";
import type { Store } from "../store/store";
import { write } from "../store/write";
import { byPerson, replacePassword } from "./account";
import { addMembership } from "./members";
import { hashPassword, password } from "./passwords";
import { DEFAULT_WORKSPACE, lockOrInsert, logCreation } from "./workspaces";

const setUpInput = z.object({ token: text, email, workspace: optional(name) });

/**
 * Derived, so every node and every restart prints the same link. It dies with the first Admin, and one always
 * remains.
 */
export function setUpToken(store: Store): string {
  return createHmac("sha256", deriveKey(store.secret, "set-up")).update(store.nonce).digest("hex").slice(0, 48);
}

export async function needsSetUp(db: Db): Promise<boolean> {
  return (await db.member.findFirst({ where: { role: "admin" } })) === null;
}

export function setUpLink(store: Store): string {
  return `${store.url}/setup?token=${setUpToken(store)}`;
}

export function isSetUpToken(store: Store, token: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(token)), Buffer.from(sha256(setUpToken(store))));
}

export async function setUp(store: Store, input: unknown): Promise<Person> {
  const fields = parseInput(setUpInput, input);
  if (!isSetUpToken(store, fields.token)) {
    throw new Refusal("forbidden", "Open the set-up link that the server printed when it started.");
  }
  const passwordHash =
    store.config.hasPasswords && (await hashPassword(parseInput(z.object({ password }), input).password));
  const workspaceName = fields.workspace ?? "Default";

  return write(store, async (transaction) => {
    const { db } = transaction;
    const { workspace, isNew } = await lockOrInsert(store, transaction, {
      slug: DEFAULT_WORKSPACE,
      name: workspaceName,
    });
    if (!(await needsSetUp(db))) throw new Refusal("forbidden", "Countersign is set up already. Sign in instead.");

    const admin: Person = {
      type: "user",
      door: "browser",
      workspaceId: workspace.id,
      email: fields.email,
      role: "admin",
      credential: null,
    };
    if (isNew) logCreation(workspace, admin, workspaceName);
    if (fields.workspace) await db.workspace.update({ where: { id: workspace.id }, data: { name: fields.workspace } });
    await db.member.deleteMany({ where: { workspaceId: workspace.id, email: admin.email } });
    await addMembership(workspace, admin, admin.email, "admin");
    if (passwordHash)
      await replacePassword(transaction, [], { email: admin.email, passwordHash, author: byPerson(admin.email) });
    return admin;
  });
}
