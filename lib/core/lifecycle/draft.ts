import { type Actor, type Identity, identityOf, SYSTEM } from "../actor";
import { sha256 } from "../digest";
import type { Envelope } from "../envelope/schema";
import type { Content, NewEvent, ProposalEventType } from "../event";
import { canonicalJson } from "../json/stringify";
import type { Json, JsonObject } from "../json/value";
import type { Budgets, Charge } from "../policy/budget";
import type { Authority } from "../policy/quorum";
import type { Proposal } from "./proposal";
import { canMove, type Status } from "./status";

/** Everything outside a proposal that a step may depend on. */
export interface Context extends Authority {
  now: number;
  budgets: Budgets;
  /** The current revision's envelope. Needed only to classify it again. */
  envelope?: Envelope;
}

export type Author = Pick<NewEvent, "actor" | "door">;

export const BY_SYSTEM: Author = { actor: SYSTEM, door: null };

export function by(actor: Actor): Author {
  return { actor: identityOf(actor), door: actor.door };
}

export function byRule(name: string): Author & { actor: Identity } {
  return { actor: { type: "rule", name }, door: null };
}

export function byTarget(name: string): Author {
  return { actor: { type: "target", name }, door: null };
}

/** A proposal's next state and what explains it. The proposal that it started from is never changed. */
export class Draft {
  readonly events: NewEvent[] = [];
  readonly contents: Content[] = [];
  readonly charges: Charge[] = [];

  constructor(
    public proposal: Proposal,
    readonly context: Context,
  ) {}

  update(fields: Partial<Proposal>): void {
    this.proposal = { ...this.proposal, ...fields };
  }

  record(type: ProposalEventType, author: Author, data: JsonObject = {}): void {
    this.update({ updatedAt: this.context.now });
    const { id, tenant, status, revision } = this.proposal;
    const about = { revision: revision.number, hash: revision.hash, title: revision.title, status };
    this.events.push({ type, ...author, proposal: id, tenant, data: { ...about, ...data } });
  }

  move(status: Status, type: ProposalEventType, author: Author, data: JsonObject = {}): void {
    if (!canMove(this.proposal.status, status)) throw new Error(`No move from ${this.proposal.status} to ${status}`);
    this.update({ status, note: typeof data.reason === "string" ? data.reason : null });
    if (!["approved", "executing", "unknown"].includes(status)) this.update({ runAt: null });
    this.record(type, author, data);
  }

  /** Keeps a value beside the log, and returns the hash that stands for it. */
  attach(value: Json): string {
    const text = canonicalJson(value);
    const hash = sha256(text);
    this.contents.push({ hash, text });
    return hash;
  }
}
