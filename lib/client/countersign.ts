import { parseExact } from "./exact-json.js";
import {
  type Call,
  type CallOptions,
  type ConnectionOptions,
  CountersignError,
  pause,
  Transport,
} from "./transport.js";
import type {
  Attestation,
  Details,
  Envelope,
  Execution,
  Fields,
  Outcome,
  Plan,
  Proposal,
  ProposalSummary,
  Verdict,
} from "./types.js";

type Reference = number | string | { id: number };
/** A proposal as it was read. Whatever names its hash is refused once it has been revised. */
type Seen = Pick<Proposal, "id" | "hash">;

/** A key of our own lets a lost request be repeated. It must not displace one that the caller chose. */
function keyFor({ idempotency_key: key, proposal_id: id }: Details): string | undefined {
  return `${key ?? ""}${id ?? ""}`.trim() ? undefined : crypto.randomUUID();
}

export function isWaiting({ status, runs_at: runsAt }: Proposal): boolean {
  return status === "pending" || status === "executing" || runsAt !== null;
}

export class Countersign {
  private readonly transport: Transport;

  constructor(options: ConnectionOptions = {}) {
    this.transport = new Transport(options);
  }

  /** An envelope, or its JSON text. */
  async propose(envelope: Envelope<object> | string, options?: CallOptions): Promise<Proposal> {
    const idempotencyKey = keyFor(typeof envelope === "string" ? Object(parseExact(envelope)) : envelope);
    return this.transport.send("/proposals", { ...options, body: envelope, idempotencyKey });
  }

  /** Proposes a change to a database, through one of the capabilities that an Admin has defined. */
  invoke(capability: string, args: Fields, details: Details = {}, options?: CallOptions): Promise<Proposal> {
    const call = { ...options, body: { ...details, args }, idempotencyKey: keyFor(details) };
    return this.transport.send(`/capabilities/${encodeURIComponent(capability)}`, call);
  }

  submitPlan(plan: Plan, options?: CallOptions): Promise<Proposal> {
    return this.transport.send("/plans", { ...options, body: plan, idempotencyKey: keyFor({}) });
  }

  list(
    query: Call["query"] = {},
    options?: CallOptions,
  ): Promise<{ items: ProposalSummary[]; next_cursor: string | null }> {
    return this.transport.send("/proposals", { ...options, query });
  }

  get(proposal: Reference, options?: CallOptions): Promise<Proposal> {
    return this.on(proposal, "", { ...options });
  }

  /** Returns once it is neither waiting for a decision nor running. It outlasts a restart of the server. */
  async wait(proposal: Reference, options: CallOptions = {}): Promise<Proposal> {
    for (;;) {
      const now = await this.on(proposal, "", { ...options, query: { wait: 50 }, retries: 5 * this.transport.retries });
      if (!isWaiting(now)) return now;
      // The server does not hold a wait for the agent that has the claim.
      await pause(now.status === "executing" ? 500 : 50, options.signal);
    }
  }

  /** Takes a personal token, or the key of a reviewing agent. */
  decide({ id, hash }: Seen, verdict: Verdict, reason?: string, options?: CallOptions): Promise<Proposal> {
    return this.on(id, "/decisions", { ...options, body: { verdict, hash, reason } });
  }

  approve(proposal: Seen, reason?: string, options?: CallOptions): Promise<Proposal> {
    return this.decide(proposal, "approve", reason, options);
  }

  revise({ id, hash }: Seen, envelope?: Envelope<object>, options?: CallOptions): Promise<Proposal> {
    return this.on(id, "/revisions", { ...options, body: { hash, envelope }, retries: 0 });
  }

  withdraw(proposal: Reference, reason?: string, options?: CallOptions): Promise<Proposal> {
    return this.on(proposal, "/withdraw", { ...options, body: { reason } });
  }

  comment(proposal: Reference, text: string, options?: CallOptions): Promise<Proposal> {
    return this.on(proposal, "/comments", { ...options, body: { text }, retries: 0 });
  }

  claim(
    { id, hash }: Seen,
    claim: { claim_id: string; rechecks?: Attestation[]; lease_seconds?: number | undefined },
    options?: CallOptions,
  ): Promise<Proposal> {
    return this.on(id, "/claim", { ...options, body: { ...claim, hash } });
  }

  report(
    proposal: Reference,
    report: { claim_id: string; outcome: Outcome; result?: unknown },
    options?: CallOptions,
  ): Promise<Proposal> {
    return this.on(proposal, "/result", { ...options, body: report });
  }

  /** Has the server run an approved proposal. A repeat returns the first execution, with its receipt. */
  commit(proposal: Reference, args?: Fields, options?: CallOptions): Promise<Execution> {
    return this.run(proposal, "/execute", { ...options, body: { args } });
  }

  /** Commits it if the named rule now settles it. */
  settle(proposal: Reference, rule: string, options?: CallOptions): Promise<Execution> {
    return this.run(proposal, "/settle", { ...options, body: { rule } });
  }

  private async run(proposal: Reference, path: string, call: Call): Promise<Execution> {
    try {
      const started = await this.on(proposal, path, call).catch((error) =>
        error?.code === "already_claimed" ? this.get(proposal, { signal: call.signal }) : Promise.reject(error),
      );
      const { status, execution, next } = isWaiting(started)
        ? await this.wait(proposal, { signal: call.signal })
        : started;
      if (execution?.outcome === "succeeded") return execution;
      throw new CountersignError({ code: status, status, message: next });
    } catch (error) {
      if (error instanceof CountersignError && error.refusal.execution) return error.refusal.execution;
      throw error;
    }
  }

  private on(proposal: Reference, path: string, call: Call): Promise<Proposal> {
    const id = typeof proposal === "object" ? proposal.id : proposal;
    return this.transport.send(`/proposals/${encodeURIComponent(id)}${path}`, call);
  }
}
