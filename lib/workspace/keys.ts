import { z } from "zod";
import { type Actor, SCOPES, type Scope } from "../core/actor";
import { name, oneOf, optional, parseInput, word } from "../core/fields";
import { requirePermission } from "../core/permissions";
import { Refusal, refuseField } from "../core/refusal";
import type { Store } from "../store/store";
import type { LockedWorkspace } from "../store/write";
import { administer, logChange, revisit } from "./administer";
import { mintCredential } from "./credentials";

const agentName = word.regex(
  /^[a-z0-9][a-z0-9._-]{0,63}$/,
  "Use up to 64 letters, digits, dots, hyphens and underscores.",
);
const agentInput = z.object({ agent: agentName });
const keyInput = agentInput.extend({
  scopes: z.array(oneOf(SCOPES)).min(1, "Choose at least one scope.").default(["propose"]),
  tenant: optional(name).transform((tenant) => tenant ?? null),
  principal: optional(name).transform((principal) => principal ?? null),
});

function whereAgent({ id: workspaceId }: LockedWorkspace, agent: string) {
  return { workspaceId_name: { workspaceId, name: agent } };
}

async function requireLiveKey(workspace: LockedWorkspace, input: unknown): Promise<string> {
  const { agent } = parseInput(agentInput, input);
  const row = await workspace.db.agent.findUnique({ where: whereAgent(workspace, agent) });
  if (!row?.digest) throw new Refusal("not_found", `No agent named ${agent} has a key in this workspace.`);
  return agent;
}

/** Returns the key, which is stored only as a digest. */
export function createKey(store: Store, actor: Actor, input: unknown): Promise<string> {
  return administer(store, actor, "administer", async (workspace) => {
    const { agent, tenant, principal, ...asked } = parseInput(keyInput, input);
    const where = whereAgent(workspace, agent);
    const existing = await workspace.db.agent.findUnique({ where });
    if (existing?.digest) {
      throw refuseField("agent", `${agent} has a key already. Rotate it to get a new one.`, "conflict");
    }
    if (existing && (existing.tenant !== tenant || existing.principal !== principal)) {
      throw refuseField(
        "agent",
        `${agent} had another tenant or principal, and those never change. Use a new name.`,
        "conflict",
      );
    }

    const scopes = SCOPES.filter((scope) => asked.scopes.includes(scope));
    const { secret, digest, hint } = mintCredential("key");
    const key = { digest, hint, scopes: scopes.join(" "), createdAt: new Date(workspace.now), lastUsedAt: null };
    await workspace.db.agent.upsert({
      where,
      create: { ...where.workspaceId_name, ...key, tenant, principal, generation: 0 },
      update: key,
    });
    logChange(workspace, actor, "key.created", { agent, scopes, tenant, principal });
    return secret;
  });
}

/** The old key stops at once; the agent's open proposals carry on. */
export function rotateKey(store: Store, actor: Actor, input: unknown): Promise<string> {
  return administer(store, actor, "administer", async (workspace) => {
    const agent = await requireLiveKey(workspace, input);
    const { secret, digest, hint } = mintCredential("key");
    const data = { digest, hint, createdAt: new Date(workspace.now), lastUsedAt: null };
    await workspace.db.agent.update({ where: whereAgent(workspace, agent), data });
    logChange(workspace, actor, "key.rotated", { agent });
    return secret;
  });
}

/** The agent's open proposals go stale, and approvals that it gave stop counting. */
export function revokeKey(store: Store, actor: Actor, input: unknown): Promise<void> {
  return administer(store, actor, "administer", async (workspace) => {
    const agent = await requireLiveKey(workspace, input);
    await workspace.db.agent.update({
      where: whereAgent(workspace, agent),
      data: { digest: null, generation: { increment: 1 } },
    });
    await revisit(workspace, { status: "pending", agent });
    await revisit(workspace, { status: "approved" });
    logChange(workspace, actor, "key.revoked", { agent });
  });
}

export async function listKeys(store: Store, actor: Actor) {
  requirePermission(actor, "administer");
  const rows = await store.read.agent.findMany({ where: { workspaceId: actor.workspaceId }, orderBy: { name: "asc" } });
  return rows.map(({ name: agent, scopes, tenant, principal, hint, digest, lastUsedAt }) => ({
    agent,
    scopes: scopes.split(" ") as Scope[],
    tenant,
    principal,
    hint,
    revoked: digest === null,
    lastUsedAt: lastUsedAt?.toISOString() ?? null,
  }));
}

export type KeyList = Awaited<ReturnType<typeof listKeys>>;
