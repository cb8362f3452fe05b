import { spliceJson } from "../../core/json/stringify";
import type { Ending } from "../../core/lifecycle/finish";
import { shorten } from "../../core/text";
import { SECOND } from "../../core/time";
import type { Reply } from "../../outbound/client";
import { longestCall, objectIn, problemWith } from "../../outbound/client";
import { postSigned, signerOf } from "../../outbound/signed";
import { namedSecret } from "../../workspace/secrets";
import type { TargetContext } from "../kind";
import { targetResult } from "../reported-result";
import type { Applied, OutsideTarget, Recovery, Run } from "../target";
import { resultToken } from "./result-token";
import type { HttpSettings } from "./settings";

/** A workflow tool or a service, which is sent one signed POST. */
export class HttpTarget implements OutsideTarget {
  readonly lease: number;
  readonly isIdempotent: boolean;

  constructor(private readonly context: TargetContext<HttpSettings>) {
    const { settings } = context;
    this.lease = longestCall(settings.timeout) + 2 * SECOND;
    this.isIdempotent = settings.idempotent;
  }

  async probe(): Promise<void> {
    signerOf(this.secret());
  }

  async apply(run: Run): Promise<Applied> {
    const { store, snapshot, settings } = this.context;
    const call = {
      type: "proposal.execute",
      result_url: `${store.url}/api/v1/results`,
      result_token: resultToken(store, { workspaceId: snapshot.id, proposal: run.proposal, claimId: run.claimId }),
    };
    const reply = await postSigned(store, {
      id: run.id,
      url: settings.url,
      secret: this.secret(),
      body: spliceJson(JSON.stringify(call), { proposal: await run.describe() }),
      timeout: settings.timeout,
      isOnceOnly: true,
    });
    return { ending: this.endingOf(reply, run.isRepeat), findings: [] };
  }

  async recover({ isReceived }: Recovery): Promise<Ending> {
    return isReceived
      ? {
          outcome: "unknown",
          reason: `Target ${this.context.name} took the call, but reported no result in time.`,
          next: null,
        }
      : this.unknown("The server stopped during the call.");
  }

  private endingOf(reply: Reply, isRepeat: boolean): Ending {
    const problem = problemWith(reply);
    if (problem === null) {
      // Workflow tools answer 200 before they run, so only a stated outcome settles anything.
      const { data: report } = targetResult.safeParse(objectIn(reply));
      return report ? { outcome: "reported", report } : { outcome: "received", lease: this.context.settings.lease };
    }

    // A refusal of a repeat says nothing about the call before it.
    if (isRepeat) return this.unknown(problem);
    if (reply.kind === "not_sent") return { outcome: "rolled_back", reason: problem };
    if (reply.kind === "unanswered" || reply.status < 400 || reply.status >= 500) return this.unknown(problem);

    const answer = `Target ${this.context.name} answered ${reply.status}`;
    if (reply.status === 409 || reply.status === 412) {
      return { outcome: "stale", reason: `${answer}: what it rests on has changed.`, drift: [], wasSent: true };
    }
    return {
      outcome: "failed",
      reason: reply.body.trim() ? `${answer}: ${shorten(reply.body.trim(), 500)}` : `${answer}.`,
    };
  }

  private unknown(problem: string): Ending {
    return {
      outcome: "unknown",
      reason: `The call to ${this.context.name} may have arrived. ${problem}`,
      next: this.isIdempotent ? "resend" : null,
    };
  }

  private secret() {
    const { store, snapshot, settings } = this.context;
    return namedSecret(store, snapshot, settings.secret);
  }
}
