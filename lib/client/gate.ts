import { abandon, awaitClearance } from "./clearance.js";
import { Countersign } from "./countersign.js";
import { likeOriginal } from "./exact-json.js";
import { CountersignError } from "./transport.js";
import type { Details, Envelope, Outcome, Proposal } from "./types.js";

/** Throw it from a gated function that is sure to have changed nothing. Any other error leaves the outcome unknown. */
export class NoEffectError extends Error {}

/** The functions among these get the arguments of each call. */
export interface GateOptions<Action, Rest extends unknown[] = []> {
  target: string;
  operation: string;
  /** Default: one from `COUNTERSIGN_URL` and `COUNTERSIGN_KEY`. */
  client?: Countersign;
  /** What reviewers see beside the action: a summary, a reason, evidence or a diff. */
  describe?(action: Action, ...rest: Rest): Details | Promise<Details>;
  /** Calls with the same key run once, and all return that result. Default: each call has its own. */
  key?(action: Action, ...rest: Rest): string | undefined;
  /** Ends the waiting. With no `key`, by which a later call could take it up, the proposal is withdrawn. */
  signal?(action: Action, ...rest: Rest): AbortSignal | undefined;
  /** Conditions that must still hold for the approved action, just before it runs. */
  rechecks?: Record<string, (action: Action) => boolean | Promise<boolean>>;
  /** How long the function may take before its outcome counts as unknown. Default: 300. */
  leaseSeconds?: number;
}

/** Nothing has run in these, and nothing will until it is revised. */
const STUCK = "needs_revision,stale,expired,failed";

/** A call with the key of a proposal that is stuck is its next revision. */
async function submit(
  client: Countersign,
  signal: AbortSignal | undefined,
  envelope: Envelope<object>,
): Promise<Proposal> {
  const { idempotency_key } = envelope;
  const [stuck] = idempotency_key ? (await client.list({ idempotency_key, status: STUCK }, { signal })).items : [];
  try {
    if (stuck) return await client.revise(stuck, envelope, { signal });
  } catch (error) {
    // Another call has just revised it, or it turned out to have run.
    if (!(error instanceof CountersignError && ["hash_mismatch", "already_executed"].includes(error.code))) throw error;
  }
  return client.propose(envelope, { signal });
}

/**
 * Wraps a tool so that it runs once, and only with an approved action, which a reviewer may have edited.
 * When it does not run, the call returns text that tells a model why.
 */
export function gate<Action extends object, Result, Rest extends unknown[] = []>(
  options: GateOptions<Action, Rest>,
  run: (action: Action, ...rest: Rest) => Result | Promise<Result>,
): (action: Action, ...rest: Rest) => Promise<Result | string> {
  const { target: name, operation, leaseSeconds } = options;
  const rechecks = new Map(Object.entries(options.rechecks ?? {}));

  return async (action, ...rest) => {
    const client = options.client ?? new Countersign();
    const signal = options.signal?.(action, ...rest);
    const details = await options.describe?.(action, ...rest);
    const key = options.key?.(action, ...rest) ?? details?.idempotency_key;
    const submitted = await submit(client, signal, {
      ...details,
      target_system: { name, operation },
      action,
      idempotency_key: key,
      state_rechecks: [...(details?.state_rechecks ?? []), ...[...rechecks.keys()].map((condition) => ({ condition }))],
    });

    const claimId = crypto.randomUUID();
    const approvedIn = ({ envelope }: Proposal) => likeOriginal(envelope.action, action) as Action;
    const recheck = async (condition: string, approved: Proposal) => rechecks.get(condition)?.(approvedIn(approved));
    const clearance = await awaitClearance(client, submitted, {
      operation,
      claimId,
      leaseSeconds,
      signal,
      recheck,
    }).catch(async (error) => {
      if (signal?.aborted && !key) await client.withdraw(submitted, "The agent stopped waiting.").catch(() => {});
      throw error;
    });
    if (clearance.is === "refused" && !key) await abandon(client, clearance.proposal);
    if (clearance.is === "refused") return clearance.text;
    if (clearance.is === "done") return clearance.result as Result;

    // The function has run by now. If the report cannot be made, the lease lapses and a person is asked.
    const report = (outcome: Outcome, result?: unknown): Promise<unknown> =>
      client
        .report(submitted, { claim_id: claimId, outcome, result })
        .catch(() => (result === undefined ? undefined : report(outcome)));
    try {
      const result = await run(approvedIn(clearance.proposal), ...rest);
      await report("succeeded", result);
      return result;
    } catch (error) {
      await report(error instanceof NoEffectError ? "failed" : "unknown", { error: String(error) });
      throw error;
    }
  };
}
