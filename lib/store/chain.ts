import { type Identity, nameOf } from "../core/actor";
import { sha256 } from "../core/digest";
import type { AuditEvent, NewEvent } from "../core/event";
import { canonicalJson, spliceJson } from "../core/json/stringify";
import { iso } from "../core/time";
import type { Row } from "./database";

export type ChainedEvent = Omit<Row.Event, "workspaceId" | "at"> & { at: number };

export interface ChainHead {
  seq: number;
  hash: string | null;
  at: number;
}

/**
 * An event as canonical JSON, without its hash. The hash is the SHA-256 of this text, and `prev` in it
 * is the hash of the event before. Written by hand, keys in order, since it runs for every event.
 */
export function eventText(workspace: string, event: Omit<ChainedEvent, "hash">): string {
  const quote = JSON.stringify;
  const actor = `{"${event.actorType === "user" ? "email" : "name"}":${quote(event.actor)},"type":${quote(event.actorType)}}`;
  return (
    `{"actor":${actor},"at":"${iso(event.at)}","data":${event.data},"door":${quote(event.door)},` +
    `"prev":${quote(event.prev)},"proposal":${event.proposalId},"seq":${event.seq},` +
    `"tenant":${quote(event.tenant)},"type":${quote(event.type)},"workspace":${quote(workspace)}}`
  );
}

/** Times never go back along a chain, so a range of dates is always one unbroken stretch of it. */
export function link(workspace: string, head: ChainHead, event: NewEvent, now: number): ChainedEvent {
  const linked = {
    seq: head.seq + 1,
    at: Math.max(now, head.at),
    type: event.type,
    actorType: event.actor.type,
    actor: nameOf(event.actor),
    door: event.door,
    proposalId: event.proposal ?? null,
    tenant: event.tenant ?? null,
    data: canonicalJson(event.data),
    prev: head.hash,
    hash: "",
  };
  linked.hash = sha256(eventText(workspace, linked));
  return linked;
}

/** Trusts the row, as every reader but the verifier does. */
export function toAuditEvent(row: Row.Event): AuditEvent {
  const actor = { type: row.actorType, [row.actorType === "user" ? "email" : "name"]: row.actor } as Identity;
  const { seq, type, door, proposalId, at, data } = row;
  return { seq, at: at.toISOString(), type, actor, door, proposal: proposalId, data: JSON.parse(data) } as AuditEvent;
}

/** An event as exports and webhooks carry it: the text that was hashed, with the hash and any other fields added. */
export function hashedEventText(workspace: string, row: Row.Event, extras: Record<string, string> = {}): string {
  return spliceJson(eventText(workspace, { ...row, at: row.at.getTime() }), {
    hash: JSON.stringify(row.hash),
    ...extras,
  });
}
