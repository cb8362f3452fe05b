import { sameJson } from "../json/stringify";
import { isObject, type JsonObject } from "../json/value";
import { refuseField } from "../refusal";
import { acceptedEnvelope, checkEnvelope, type SentEnvelope } from "./revision";

export interface Reworked {
  sent: SentEnvelope;
  /** False when it differs from the current envelope by no more than a renewal. */
  changed: boolean;
  diffOutdated: boolean;
}

/** The envelope of the next revision, from the current one and whatever its author sent in its place. */
export function rework(
  current: SentEnvelope,
  replacement: JsonObject | undefined,
  byPerson: boolean,
  now: number,
): Reworked {
  let sent = replacement ? checkEnvelope(replacement) : current;
  const [before, after] = [current.envelope, sent.envelope];
  if (after.target_system.name !== before.target_system.name) {
    throw refuseField("envelope.target_system.name", "A revision keeps its target. Submit a new proposal instead.");
  }
  const changed = sent !== current && !sameJson(sent.json, current.json);
  if (!byPerson) return { sent, changed, diffOutdated: false };

  // The agent's diff described the action that it sent, not the one that a person has made of it.
  const actionChanged =
    !sameJson(after.action, before.action) || after.target_system.operation !== before.target_system.operation;
  const diffOutdated =
    Boolean(before.changes?.length) &&
    (!after.changes?.length || (actionChanged && sameJson(after.changes, before.changes)));
  if (diffOutdated) sent = acceptedEnvelope(without(sent.json, "changes"));

  // The agent may have asked for a group's approval, and an Editor outside it cannot wave that away.
  const role = before.approval?.owner_role;
  if (role && role !== after.approval?.owner_role) {
    sent = acceptedEnvelope({
      ...sent.json,
      approval: { ...(isObject(sent.json.approval) && sent.json.approval), owner_role: role },
    });
  }

  // A person who revises after the agent's deadline renews the proposal, and the rule's expiry takes over.
  const deadline = after.approval?.expires_at;
  const { approval } = sent.json;
  if (deadline !== undefined && deadline <= now && deadline === before.approval?.expires_at && isObject(approval)) {
    sent = acceptedEnvelope({ ...sent.json, approval: without(approval, "expires_at") });
  }
  return { sent, changed, diffOutdated };
}

function without(object: JsonObject, field: string): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => key !== field));
}
