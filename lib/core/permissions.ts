import type { Actor, Role, Scope } from "./actor";
import { Refusal } from "./refusal";

interface Grant {
  /** Completes "You may not …". */
  doing: string;
  roles: readonly Role[];
  scopes: readonly Scope[];
  operator?: true;
}

const EVERYONE = ["viewer", "editor", "admin"] as const;
const DECIDERS = ["editor", "admin"] as const;

/** Each of the three scopes for files includes those before it. */
const PROPOSERS = ["propose", "files:propose", "files:write"] as const;

const GRANTS = {
  read: { doing: "read proposals", roles: EVERYONE, scopes: [...PROPOSERS, "execute", "review"], operator: true },
  propose: { doing: "propose", roles: [], scopes: PROPOSERS },
  proposeActions: { doing: "propose anything but changes to files", roles: [], scopes: ["propose"] },
  proposeFiles: { doing: "propose changes to files", roles: [], scopes: ["files:propose", "files:write"] },
  readFiles: { doing: "read files", roles: EVERYONE, scopes: ["files:read", "files:propose", "files:write"] },
  editFiles: { doing: "edit files directly", roles: DECIDERS, scopes: [] },
  decide: { doing: "decide", roles: DECIDERS, scopes: ["review"] },
  revise: { doing: "revise proposals", roles: DECIDERS, scopes: PROPOSERS },
  withdraw: { doing: "withdraw proposals", roles: DECIDERS, scopes: PROPOSERS },
  comment: { doing: "comment", roles: DECIDERS, scopes: [...PROPOSERS, "review"] },
  ask: { doing: "ask the model", roles: DECIDERS, scopes: [] },
  execute: { doing: "execute proposals", roles: DECIDERS, scopes: [...PROPOSERS, "execute"] },
  undo: { doing: "undo", roles: DECIDERS, scopes: PROPOSERS },
  readBundle: { doing: "read bundles", roles: EVERYONE, scopes: [...PROPOSERS, "execute", "review", "audit:read"] },
  resolve: { doing: "resolve an unknown outcome", roles: DECIDERS, scopes: [] },
  audit: { doing: "read the audit log", roles: ["admin"], scopes: ["audit:read"], operator: true },
  ownAccount: { doing: "manage an account", roles: EVERYONE, scopes: [], operator: true },
  operate: { doing: "set secrets or prepare targets", roles: [], scopes: [], operator: true },
  administer: { doing: "manage this workspace", roles: ["admin"], scopes: [], operator: true },
} as const satisfies Record<string, Grant>;

export type Permission = keyof typeof GRANTS;

const ROLE_NAMES: Record<Role, string> = { viewer: "Viewer", editor: "Editor", admin: "Admin" };

export function roleName(role: Role): string {
  return ROLE_NAMES[role];
}

export function roleMay(role: Role, permission: Permission): boolean {
  const grant: Grant = GRANTS[permission];
  return grant.roles.includes(role);
}

/** Says why the actor may not, or null when they may. */
export function whyForbidden(actor: Actor, permission: Permission): string | null {
  const { doing, roles, scopes, operator }: Grant = GRANTS[permission];
  switch (actor.type) {
    case "user":
      if (roles.includes(actor.role)) return null;
      if (roles.length === 0) return `A person cannot ${doing}. Use ${operator ? "the command line" : "an agent key"}.`;
      return `Only ${roles.map((role) => `${roleName(role)}s`).join(" and ")} can ${doing}. Your role is ${roleName(actor.role)}.`;
    case "agent":
      if (actor.tenant !== null && permission.endsWith("Files")) return `An agent with a tenant cannot ${doing}.`;
      if (scopes.some((scope) => actor.scopes.includes(scope))) return null;
      if (scopes.length === 0) return `An agent cannot ${doing}.`;
      return `This key cannot ${doing}: it needs the scope ${scopes.join(" or ")}.`;
    case "operator":
      return operator ? null : `The command line cannot ${doing}.`;
    case "system":
      return `The server itself cannot ${doing}.`;
  }
}

export function requirePermission(actor: Actor, permission: Permission): void {
  const why = whyForbidden(actor, permission);
  if (why) throw new Refusal("forbidden", why);
}
