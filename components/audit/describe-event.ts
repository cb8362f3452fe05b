import type { Identity } from "@/lib/core/actor";
import { nameOf } from "@/lib/core/actor";
import type { AuditEvent, EventType } from "@/lib/core/event";
import type { EventData } from "@/lib/core/event-data";
import { plural } from "@/lib/core/text";

const PHRASES: { [Type in EventType]: string | ((data: EventData[Type], actor: Identity) => string) } = {
  "proposal.created": "proposed it",
  "proposal.revised": ({ revision, changed, left_out: leftOut, put_back: putBack }) => {
    if (leftOut) return `left ${plural(leftOut, "row")} out, in revision ${revision}`;
    if (putBack) return `put ${plural(putBack, "row")} back, in revision ${revision}`;
    return `${changed ? "made" : "restaged it as"} revision ${revision}`;
  },
  "proposal.commented": "commented",
  "proposal.reclassified": ({ settings_version }) => `applied version ${settings_version} of the settings to it`,
  "proposal.escalated": ({ to }) => `escalated it to ${to}`,
  "proposal.expiring": "noted that it expires soon",
  "proposal.approval_added": "added an approval",
  "proposal.approved": "approved it",
  "proposal.approval_revoked": "revoked the approval",
  "proposal.reopened": "reopened it",
  "proposal.changes_requested": "asked for changes",
  "proposal.context_requested": "asked for more context",
  "proposal.rejected": "rejected it",
  "proposal.denied": "denied it",
  "proposal.withdrawn": "withdrew it",
  "proposal.expired": "recorded that it expired",
  "proposal.stale": "found it stale",
  "proposal.rechecked": "ran the re-checks",
  "proposal.deferred": "could not run it yet",
  "proposal.claimed": "claimed it",
  "proposal.received": "took the call, and will report on it",
  "proposal.resent": "sent the call again",
  "proposal.executed": (_data, actor) => (actor.type === "system" ? "committed it" : "reported success"),
  "proposal.failed": "reported failure",
  "proposal.unknown": "recorded that the outcome is unknown",
  "proposal.resolved": ({ outcome }) => `resolved it as ${outcome}`,
  "proposal.late_result": ({ outcome, revision }) => `reported late on revision ${revision}: ${outcome}`,
  "proposal.restored": "marked it for a person",
  "file.created": ({ path }) => `created ${path}`,
  "file.edited": ({ path, version }) => `wrote version ${version} of ${path}`,
  "file.deleted": ({ path }) => `deleted ${path}`,
  "workspace.created": ({ name }) => `created the workspace ${name}`,
  "workspace.renamed": ({ name }) => `renamed the workspace to ${name}`,
  "workspace.restored": ({ from }) => `restored the workspace as it was at ${from}`,
  "member.invited": ({ email, role }) => `invited ${email} as ${role}`,
  "member.invite_cancelled": ({ email }) => `cancelled the invitation of ${email}`,
  "member.added": ({ email, role }) => `added ${email} as ${role}`,
  "member.role_changed": ({ email, role, was }) => `changed ${email} from ${was} to ${role}`,
  "member.removed": ({ email }) => `removed ${email}`,
  "member.reset_issued": ({ email }) => `made a password link for ${email}`,
  "member.password_changed": ({ email }) => `set the password of ${email}`,
  "member.linked": ({ email }) => `linked ${email} to single sign-on`,
  "session.signed_in": ({ address }) => `signed in from ${address}`,
  "session.sign_in_failed": ({ address }) => `failed to sign in from ${address}`,
  "session.ended": "ended a session",
  "key.created": ({ agent, scopes }) => `created a key for ${agent} (${scopes})`,
  "key.rotated": ({ agent }) => `rotated the key of ${agent}`,
  "key.revoked": ({ agent }) => `revoked the key of ${agent}`,
  "token.created": ({ email, name }) => `created the token “${name}” for ${email}`,
  "token.revoked": ({ email, name }) => `revoked the token “${name}” of ${email}`,
  "settings.applied": ({ version }) => `applied version ${version} of the settings`,
  "secret.set": ({ name }) => `set the secret ${name}`,
  "target.prepared": ({ name }) => `prepared the target ${name}`,
  "webhook.tested": ({ name }) => `tested the webhook ${name}`,
  "delivery.resent": ({ event, receiver }) => `sent event ${event} to ${receiver} again`,
  "audit.exported": ({ format, content }) => `exported the log as ${format}${content ? ", with content" : ""}`,
};

const KINDS: Partial<Record<Identity["type"], string>> = { rule: "Rule ", target: "Target " };

const DOORS = {
  browser: "in the browser",
  api: "over the API",
  mcp: "over MCP",
  cli: "on the command line",
  worker: "",
};

function phraseOf<Type extends EventType>(type: Type, data: EventData[Type], actor: Identity): string {
  const phrase = PHRASES[type];
  return typeof phrase === "string" ? phrase : phrase(data, actor);
}

export function describeEvent({ type, actor, door, data }: AuditEvent) {
  return {
    who: actor.type === "system" ? "Countersign" : `${KINDS[actor.type] ?? ""}${nameOf(actor)}`,
    what: phraseOf(type, data, actor),
    where: door ? DOORS[door] : "",
    words: "text" in data ? data.text : "reason" in data ? data.reason : null,
  };
}
