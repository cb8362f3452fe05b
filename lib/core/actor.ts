export const ROLES = ["viewer", "editor", "admin"] as const;
export type Role = (typeof ROLES)[number];

export const SCOPES = [
  "propose",
  "execute",
  "bind",
  "audit:read",
  "review",
  "files:read",
  "files:propose",
  "files:write",
] as const;
export type Scope = (typeof SCOPES)[number];

export type Door = "browser" | "api" | "mcp" | "cli" | "worker";

interface Arrival {
  workspaceId: number;
  door: Door;
}

export interface Person extends Arrival {
  type: "user";
  email: string;
  role: Role;
  /** The digest of the personal token in use; null in a browser session. */
  credential: string | null;
}

export interface Agent extends Arrival {
  type: "agent";
  name: string;
  scopes: readonly Scope[];
  tenant: string | null;
  principal: string | null;
  credential: string;
}

/** Whoever runs commands on the server. They hold the database, so they need no account. */
export interface Operator extends Arrival {
  type: "operator";
}

export interface System extends Arrival {
  type: "system";
}

export type Actor = Person | Agent | Operator | System;

/** Who did something, as the record keeps it. */
export type Identity =
  { type: "user"; email: string } | { type: "agent" | "rule" | "target" | "operator" | "system"; name: string };

export const SYSTEM: Identity = { type: "system", name: "countersign" };

export function identityOf(actor: Actor): Identity {
  switch (actor.type) {
    case "user":
      return { type: "user", email: actor.email };
    case "agent":
      return { type: "agent", name: actor.name };
    case "operator":
      return { type: "operator", name: "operator" };
    case "system":
      return SYSTEM;
  }
}

export function nameOf(identity: Identity): string {
  return identity.type === "user" ? identity.email : identity.name;
}

export function sameIdentity(left: Identity, right: Identity): boolean {
  return left.type === right.type && nameOf(left) === nameOf(right);
}

export interface AgentEntry {
  scopes: readonly Scope[];
  tenant: string | null;
  principal: string | null;
  /** Counts revocations, so a new key never revives what a revoked one proposed or approved. */
  generation: number;
}

/** The workspace's version when a member last became an Editor or more, and when they last became an Admin. */
interface Tenure {
  editorSince: number;
  adminSince: number;
}

/** Who has access to a workspace at this moment. Revoked agents are not in it. */
export interface Roster {
  members: ReadonlyMap<string, Role>;
  tenures: ReadonlyMap<string, Tenure>;
  agents: ReadonlyMap<string, AgentEntry>;
}

export function systemIn(workspaceId: number): System {
  return { type: "system", door: "worker", workspaceId };
}

export interface Session {
  id: string;
  email: string;
}

/** Stamps an approval, so that it can be told later whether its giver has had the right ever since. */
export function generationOf(who: Identity, { agents, tenures }: Roster): number | null {
  if (who.type !== "user") return agents.get(who.name)?.generation ?? null;
  const { editorSince = 0, adminSince = 0 } = tenures.get(who.email) ?? {};
  return Math.max(editorSince, adminSince);
}

/** The highest role that a member has held without a break since that generation. */
export function roleHeldSince(email: string, generation: number, { members, tenures }: Roster): Role | undefined {
  const role = members.get(email);
  const { editorSince = 0, adminSince = 0 } = tenures.get(email) ?? {};
  if (editorSince > generation) return undefined;
  return role === "admin" && adminSince > generation ? "editor" : role;
}
