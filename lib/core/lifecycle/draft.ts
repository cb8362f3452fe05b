import { type Actor, identityOf, SYSTEM } from "../actor";
import { sha256 } from "../digest";
import type { Envelope } from "../envelope/envelope";
import type { Author, Content, NewEvent } from "../event";
import type { ProposalEventData, ProposalEventType } from "../event-data";
import { canonicalJson } from "../json/stringify";
import type { Json } from "../json/value";
import type { Budgets, Charge } from "../policy/budget";
import type { Authority } from "../policy/quorum";
import type { Attempt, Execution, ServerStep } from "./execution";
import type { Proposal } from "./proposal";
import { canMove, type Status } from "./status";

/** Everything outside a proposal that a step may depend on. */
export interface Context extends Authority {
  now: number;
  budgets: Budgets;
  /** Stands for what running an operation would do under today's settings. */
  targetFingerprint(target: string, operation: string): string;
  /** Of the current revision. Needed only to classify it again, and null when the store is damaged. */
  stored?: StoredFacts | null;
}

export interface StoredFacts {
  envelope: Envelope;
  /** Under the settings that last classified the proposal. */
  targetFingerprint: string;
}

export const BY_SYSTEM: Author = { actor: SYSTEM, door: null };

export function by(actor: Actor): Author {
  return { actor: identityOf(actor), door: actor.door };
}

export function byRule(name: string): Author {
  return { actor: { type: "rule", name }, door: null };
}

export function byTarget(name: string): Author {
  return { actor: { type: "target", name }, door: null };
}

/** A proposal's next state and what explains it. The proposal that it started from is never changed. */
export class Draft {
  readonly events: NewEvent<ProposalEventType>[] = [];
  readonly contents: Content[] = [];
  readonly charges: Charge[] = [];

  constructor(
    public proposal: Proposal,
    readonly context: Context,
  ) {}

  update(fields: Partial<Proposal>): void {
    this.proposal = { ...this.proposal, ...fields };
  }

  updateExecution(fields: Partial<Execution>): void {
    this.update({ execution: { ...this.proposal.execution, ...fields } });
  }

  /** Says what the server does next, or that it does nothing. */
  schedule(next: ServerStep | null): void {
    this.updateExecution({ next });
  }

  addAttempt(attempt: Attempt): void {
    this.updateExecution({ attempts: [...this.proposal.execution.attempts, attempt] });
  }

  record<Type extends ProposalEventType>(type: Type, author: Author, data: ProposalEventData[Type]): void {
    this.update({ updatedAt: this.context.now });
    const { id, tenant, status, revision } = this.proposal;
    const about = { revision: revision.number, hash: revision.hash, title: revision.title, status };
    const event = { type, ...author, proposal: id, tenant, data: { ...about, ...data } };
    this.events.push(event as NewEvent<ProposalEventType>);
  }

  move<Type extends ProposalEventType>(
    status: Status,
    type: Type,
    author: Author,
    data: ProposalEventData[Type],
  ): void {
    if (!canMove(this.proposal.status, status)) throw new Error(`No move from ${this.proposal.status} to ${status}`);
    this.update({ status, note: "reason" in data ? data.reason : null });
    if (!["approved", "executing", "unknown"].includes(status)) this.schedule(null);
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

export function storedFactsOf({ proposal, context }: Draft): StoredFacts {
  if (!context.stored) throw new Error(`Proposal ${proposal.id} needs its envelope to be classified again`);
  return context.stored;
}
