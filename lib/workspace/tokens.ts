import { randomBytes } from "node:crypto";
import { z } from "zod";
import type { Actor } from "../core/actor";
import { email, name, optional, parseInput } from "../core/fields";
import { requirePermission, whyForbidden } from "../core/permissions";
import { Refusal } from "../core/refusal";
import type { Prisma } from "../store/database";
import type { Store } from "../store/store";
import { administer, logChange } from "./administer";
import { mintCredential } from "./credentials";
import { requireMember } from "./members";
import { asOf } from "./snapshot";

/** Admins see and revoke everyone's tokens; others only their own. */
function tokensInReach(actor: Actor): Prisma.TokenWhereInput {
  const ownOnly = actor.type === "user" && whyForbidden(actor, "administer") !== null;
  return { workspaceId: actor.workspaceId, ...(ownOnly && { email: actor.email }) };
}

/** A token decides in its person's name, so not even an Admin may make one for someone else. */
export function createToken(store: Store, actor: Actor, input: unknown): Promise<string> {
  return administer(store, actor, "ownAccount", async (workspace, snapshot) => {
    const fields = parseInput(z.object({ email, name: optional(name) }), input);
    if (actor.type === "user" && actor.email !== fields.email) {
      throw new Refusal("forbidden", "You can only make tokens for yourself.");
    }
    requireMember(snapshot, fields.email);

    const { secret, digest, hint } = mintCredential("token");
    const token = { id: randomBytes(6).toString("hex"), email: fields.email, name: fields.name ?? "Personal token" };
    await workspace.db.token.create({
      data: { ...token, workspaceId: workspace.id, digest, hint, createdAt: new Date(workspace.now) },
    });
    logChange(workspace, actor, "token.created", token);
    return secret;
  });
}

export function revokeToken(store: Store, actor: Actor, input: unknown): Promise<void> {
  return administer(store, actor, "ownAccount", async (workspace, snapshot) => {
    const { id } = parseInput(z.object({ id: name }), input);
    const token = await workspace.db.token.findFirst({ where: { ...tokensInReach(asOf(snapshot, actor)), id } });
    if (!token) throw new Refusal("not_found", "No such token.");
    await workspace.db.token.delete({ where: { id } });
    logChange(workspace, actor, "token.revoked", { id, email: token.email, name: token.name });
  });
}

export async function listTokens(store: Store, actor: Actor) {
  requirePermission(actor, "ownAccount");
  const rows = await store.read.token.findMany({
    where: tokensInReach(actor),
    orderBy: [{ email: "asc" }, { createdAt: "asc" }],
  });
  return rows.map(({ id, email: owner, name: label, hint, lastUsedAt }) => ({
    id,
    email: owner,
    name: label,
    hint,
    lastUsedAt: lastUsedAt?.toISOString() ?? null,
  }));
}

export type TokenList = Awaited<ReturnType<typeof listTokens>>;
