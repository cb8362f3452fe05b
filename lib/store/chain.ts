import type { Door } from "../core/actor";
import { type Identity, nameOf } from "../core/actor";
import { sha256 } from "../core/digest";
import type { AuditEvent, NewEvent, TypedData } from "../core/event";
import { FORMAT } from "../core/format";
import { canonicalJson, spliceJson } from "../core/json/stringify";
import { iso } from "../core/time";
import type { Row } from "./database";
import { upgraded } from "./formats/upgrade";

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
export function eventText(workspace: string, event: Omit<ChainedEvent, "hash" | "format">): string {
  const quote = JSON.stringify;
  const actor = `{"${event.actorType === "user" ? "email" : "name"}":${quote(event.actor)},"type":${quote(event.actorType)}}`;
  return (
    `{"actor":${actor},"at":"${iso(event.at)}","data":${event.data},"door":${quote(event.door)},` +
    `"prev":${quote(event.prev)},"proposal":${event.proposalId},"seq":${event.seq},` +
    `"tenant":${quote(event.tenant)},"type":${quote(event.type)},"workspace":${quote(workspace)}}`
  );
}

/** Times never go back along a chain, so a range of dates is always one unbroken range of it. */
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
    format: FORMAT,
    prev: head.hash,
    hash: "",
  };
  linked.hash = sha256(eventText(workspace, linked));
  return linked;
}

/** A stored event's type and data. It trusts the row, as every reader but the verifier does. */
export function typedDataOf({ type, data, format }: Pick<Row.Event, "type" | "data" | "format">): TypedData {
  return upgraded("event", { type, data: JSON.parse(data) }, format);
}

export function toAuditEvent(row: Row.Event): AuditEvent {
  const actor = { type: row.actorType, [row.actorType === "user" ? "email" : "name"]: row.actor } as Identity;
  const { seq, door, proposalId, at } = row;
  return { seq, at: at.toISOString(), actor, door: door as Door | null, proposal: proposalId, ...typedDataOf(row) };
}

/** An event as exports and webhooks carry it: the text that was hashed, with the hash and any other fields added. */
export function hashedEventText(workspace: string, row: Row.Event, extras: Record<string, string> = {}): string {
  return spliceJson(eventText(workspace, { ...row, at: row.at.getTime() }), {
    hash: JSON.stringify(row.hash),
    ...extras,
  });
}
