import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { Agent, AgentEntry, Person } from "../core/actor";
import { sha256 } from "../core/digest";
import type { Binding } from "../core/envelope/revision";
import { name, optional, parseInput } from "../core/fields";
import { Refusal } from "../core/refusal";
import { MINUTE } from "../core/time";
import { log } from "../store/log";
import { perStore, type Store } from "../store/store";
import { currentSnapshot } from "./snapshot";

const bindingSchema = z.object({ "Countersign-Tenant": optional(name), "Countersign-Principal": optional(name) });

/** A credential never moves between workspaces, so this may be remembered. Whether it is live may not. */
const knownCredentialsOf = perStore(
  "credential-workspaces",
  () => new LRUCache<string, { workspaceId: number; notedAt: number }>({ max: 10_000 }),
);

function unknownCredential(): Refusal {
  return new Refusal("unauthenticated", "This key or token is not valid. It may have been revoked or rotated.");
}

export async function authenticate(
  store: Store,
  secret: string,
  binding?: Binding,
): Promise<(Person | Agent) & { credential: string }> {
  const credential = sha256(secret);
  const known = knownCredentialsOf(store).get(credential) ?? (await findCredential(store, credential));
  const { workspaceId } = known;
  const { holders, roster } = await currentSnapshot(store, workspaceId);
  const holder = holders.get(credential);
  if (!holder) throw unknownCredential();

  const now = store.clock.now();
  if (now - known.notedAt >= MINUTE) {
    known.notedAt = now;
    void noteUse(store, credential, now);
  }

  const arrival = { workspaceId, door: "api", credential } as const;
  if ("email" in holder) {
    const role = roster.members.get(holder.email);
    if (!role) throw unknownCredential();
    return { type: "user", ...arrival, email: holder.email, role };
  }
  const entry = roster.agents.get(holder.agent);
  if (!entry) throw unknownCredential();
  return { type: "agent", ...arrival, name: holder.agent, scopes: entry.scopes, ...bind(entry, binding) };
}

/** A trusted app may say, request by request, whom it acts for. */
function bind(agent: AgentEntry, asked: Binding | undefined): Binding {
  if (!asked?.tenant && !asked?.principal) return { tenant: agent.tenant, principal: agent.principal };
  if (!agent.scopes.includes("bind")) {
    throw new Refusal("forbidden", "This key cannot name a tenant or principal: it needs the scope bind.");
  }
  const headers = parseInput(bindingSchema, {
    "Countersign-Tenant": asked.tenant,
    "Countersign-Principal": asked.principal,
  });
  const tenant = headers["Countersign-Tenant"] ?? agent.tenant;
  const principal = headers["Countersign-Principal"] ?? agent.principal;
  if ((agent.tenant ?? tenant) !== tenant || (agent.principal ?? principal) !== principal) {
    throw new Refusal("forbidden", "This key is bound to another tenant or principal.");
  }
  return { tenant, principal };
}

async function findCredential(store: Store, digest: string) {
  const query = { where: { digest }, select: { workspaceId: true } };
  const found = (await store.read.agent.findUnique(query)) ?? (await store.read.token.findUnique(query));
  if (!found) throw unknownCredential();
  const known = knownCredentialsOf(store).get(digest) ?? { workspaceId: found.workspaceId, notedAt: 0 };
  knownCredentialsOf(store).set(digest, known);
  return known;
}

/** "Last used" is good to the minute, which keeps a write off every request. */
async function noteUse(store: Store, digest: string, now: number): Promise<void> {
  const update = { where: { digest }, data: { lastUsedAt: new Date(now) } };
  try {
    await store.transaction(async (db) => {
      await db.agent.updateMany(update);
      await db.token.updateMany(update);
    });
  } catch (error) {
    log.warn({ err: error }, "Could not record when a key was last used");
  }
}
