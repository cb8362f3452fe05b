import DataLoader from "dataloader";
import type { Actor, AgentEntry, Role, Roster, Scope } from "../core/actor";
import type { Authority } from "../core/policy/quorum";
import type { Policy } from "../core/policy/rule";
import { Refusal } from "../core/refusal";
import type { Db } from "../store/database";
import { placeholders } from "../store/insert-rows";
import { policyAt } from "../store/settings";
import { perStore, type Store } from "../store/store";
import type { LockedWorkspace } from "../store/write";

type Holder = { agent: string } | { email: string };

/** A workspace's members, keys and settings at one version. Cached, but never used without checking the version. */
export interface Snapshot extends Authority {
  id: number;
  slug: string;
  version: number;
  /** By the digest of a live key or token. */
  holders: ReadonlyMap<string, Holder>;
  /** Still encrypted. */
  secrets: ReadonlyMap<string, string>;
}

interface Stamp {
  id: number;
  slug: string;
  version: number;
}

const cacheOf = perStore("snapshots", () => new Map<number, Snapshot>());

/** Requests that arrive together share one query, which starts after the last of them, so none gets an old answer. */
const loaderOf = perStore(
  "snapshot-loader",
  (store) =>
    new DataLoader<number, Snapshot | undefined>(
      async (ids) => {
        const distinct = [...new Set(ids)];
        const statement = `SELECT "id", "slug", "version" FROM "Workspace" WHERE "id" IN (${placeholders(distinct.length)})`;
        const snapshots = new Map<number, Snapshot>();
        for (const stamp of await store.query<Stamp>(store.read, statement, distinct)) {
          snapshots.set(stamp.id, await snapshotAt(store, store.read, stamp));
        }
        return ids.map((id) => snapshots.get(id));
      },
      { cache: false, batchScheduleFn: setImmediate },
    ),
);

export async function currentSnapshot(store: Store, workspaceId: number): Promise<Snapshot> {
  const snapshot = await loaderOf(store).load(workspaceId);
  if (!snapshot) throw new Refusal("not_found", "No such workspace.");
  return snapshot;
}

/** The last one seen here, for work that the writer will check against the current one. */
export function recentSnapshot(store: Store, workspaceId: number): Snapshot | Promise<Snapshot> {
  return cacheOf(store).get(workspaceId) ?? currentSnapshot(store, workspaceId);
}

/** Call it before changing anything: what it reads is cached under the committed version. */
export function lockedSnapshot(workspace: LockedWorkspace): Promise<Snapshot> {
  return snapshotAt(workspace.store, workspace.db, workspace);
}

async function snapshotAt(store: Store, db: Db, { id: workspaceId, slug, version }: Stamp): Promise<Snapshot> {
  const cached = cacheOf(store).get(workspaceId);
  if (cached?.version === version) return cached;

  const where = { workspaceId };
  const members = await db.member.findMany({ where });
  const agents = await db.agent.findMany({ where: { ...where, digest: { not: null } } });
  const tokens = await db.token.findMany({ where });
  const roster: Roster = {
    members: new Map(members.map(({ email, role }) => [email, role as Role])),
    tenures: new Map(members.map(({ email, editorSince, adminSince }) => [email, { editorSince, adminSince }])),
    agents: new Map(
      agents.map(({ name, scopes, tenant, principal, generation }): [string, AgentEntry] => [
        name,
        { scopes: scopes.split(" ") as Scope[], tenant, principal, generation },
      ]),
    ),
  };
  const holders = new Map<string, Holder>([
    ...agents.map(({ digest, name }) => [digest ?? "", { agent: name }] as const),
    ...tokens.map(({ digest, email }) => [digest, { email }] as const),
  ]);
  const secrets = new Map((await db.secret.findMany({ where })).map(({ name, sealed }) => [name, sealed]));
  const policy = await latestPolicy(store, db, workspaceId);
  const snapshot = { id: workspaceId, slug, version, roster, holders, policy, secrets };
  cacheOf(store).set(workspaceId, snapshot);
  return snapshot;
}

async function latestPolicy(store: Store, db: Db, workspaceId: number): Promise<Policy> {
  const latest = await db.settings.findFirst({
    where: { workspaceId },
    orderBy: { version: "desc" },
    select: { version: true },
  });
  return policyAt(store, db, workspaceId, latest?.version ?? 0);
}

/** The actor with the access that they have now, which may have changed since their request began. */
export function asOf(snapshot: Snapshot, actor: Actor): Actor {
  if (actor.type === "operator" || actor.type === "system") return actor;
  const ended = () => new Refusal("unauthenticated", "Your access to this workspace has ended.");
  if (actor.credential !== null && !snapshot.holders.has(actor.credential)) throw ended();
  if (actor.type === "agent") return actor;
  const role = snapshot.roster.members.get(actor.email);
  if (!role) throw ended();
  return { ...actor, role };
}
