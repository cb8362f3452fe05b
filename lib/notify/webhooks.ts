import { shortDigest } from "../core/digest";
import { spliceJson } from "../core/json/stringify";
import type { Proposal } from "../core/lifecycle/proposal";
import type { Policy } from "../core/policy/rule";
import { callbackFor } from "../core/settings/callbacks";
import { SECOND } from "../core/time";
import { problemWith } from "../outbound/client";
import { postSigned } from "../outbound/signed";
import { hashedEventText } from "../store/chain";
import type { Row } from "../store/database";
import { namedSecret } from "../workspace/secrets";
import type { NewDelivery } from "./outbox";
import type { Sender, Tried } from "./sender";

const TIMEOUT = 10 * SECOND;
/** A round ends after this long, so that it stays within the node's hold on the lane. */
const ROUND = 2 * SECOND;

/** An event, beside its proposal as that now stands. */
export interface Happening {
  event: Row.Event;
  proposal: Proposal | undefined;
}

function subjectOf({ type, proposalId }: Row.Event): string {
  return proposalId ? `${type} #${proposalId}` : type;
}

export function webhooksFor({ event, proposal }: Happening, { webhooks }: Policy, slug: string): NewDelivery[] {
  const logTo = proposal?.revision.logTo;
  return [...webhooks].flatMap(([name, { events }]) => {
    const isWanted =
      event.type === "webhook.tested"
        ? JSON.parse(event.data).name === name
        : (events?.some((type) => type === event.type) ?? true) || logTo?.type === name;
    if (!isWanted) return [];
    const about = {
      type: event.type,
      timestamp: event.at.toISOString(),
      record: logTo?.type === name ? logTo.record : undefined,
    };
    const body = spliceJson(JSON.stringify(about), { data: hashedEventText(slug, event) });
    return { kind: "webhook", receiver: name, seq: event.seq, subject: subjectOf(event), body };
  });
}

export function callbacksFor({ event, proposal }: Happening, policy: Policy): NewDelivery[] {
  const url = proposal?.revision.callback;
  const callback = url && callbackFor(policy, url);
  if (!callback) return [];
  const { calls_back: isDue, status, hash } = JSON.parse(event.data);
  const body = JSON.stringify({
    type: event.type,
    timestamp: event.at.toISOString(),
    data: { id: event.proposalId, status, hash },
  });
  return isDue
    ? [{ kind: "callback", receiver: callback.prefix, seq: event.seq, subject: subjectOf(event), url, body }]
    : [];
}

function signedSender(
  endpointOf: (policy: Policy, delivery: Row.Delivery) => { url: string; secret: string } | undefined,
): Sender {
  return async ({ store, snapshot, deliveries, streak }) => {
    const results: Tried[] = [];
    const until = performance.now() + ROUND;
    for (const delivery of deliveries) {
      const endpoint = endpointOf(snapshot.policy, delivery);
      if (!endpoint) {
        results.push({ delivery, status: "dropped", answer: "It is no longer in the settings." });
        continue;
      }
      const reply = await postSigned(store, {
        id: `msg_${shortDigest(`${store.nonce} ${snapshot.id} ${delivery.kind} ${delivery.seq}`)}`,
        url: endpoint.url,
        secret: namedSecret(store, snapshot, endpoint.secret),
        body: delivery.body,
        timeout: TIMEOUT,
      });
      const problem = problemWith(reply);
      results.push({ delivery, status: problem ? "waiting" : "delivered", answer: problem });
      // A receiver that refuses one message is up, and may well take the next.
      const isDown = reply.kind !== "answered" || reply.status >= 500 || reply.status === 429;
      if (isDown) return { results, streak: streak + 1, pause: Math.min(30 * SECOND, SECOND * 2 ** streak) };
      if (performance.now() > until) break;
    }
    return { results, streak: 0, pause: 0 };
  };
}

export const sendWebhooks = signedSender(({ webhooks }, { receiver }) => webhooks.get(receiver));

export const sendCallbacks = signedSender((policy, { url }) => {
  const callback = url && callbackFor(policy, url);
  return url && callback ? { url, secret: callback.secret } : undefined;
});
