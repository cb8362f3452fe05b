import { shortDigest } from "../core/digest";
import type { Addresses } from "../core/envelope/addresses";
import { isAbout } from "../core/event";
import { spliceJson } from "../core/json/stringify";
import type { Proposal } from "../core/lifecycle/proposal";
import type { Policy } from "../core/policy/rule";
import { callbackFor } from "../core/settings/callbacks";
import { SECOND } from "../core/time";
import type { Reply } from "../outbound/client";
import { problemWith } from "../outbound/client";
import { postSigned } from "../outbound/signed";
import { hashedEventText, typedDataOf } from "../store/chain";
import type { Row } from "../store/database";
import { namedSecret } from "../workspace/secrets";
import type { NewDelivery } from "./outbox";
import type { DeliveryBatch, DeliveryResult, Sender } from "./sender";

const CALLBACKS_AT_ONCE = 32;
const TIMEOUT = 10 * SECOND;
/** A batch ends after this long, so that it stays within the node's hold on the queue. */
const BATCH_TIME = 2 * SECOND;

/** An event, beside its proposal as that now stands. */
export interface EventInContext {
  event: Row.Event;
  proposal: Proposal | undefined;
  /** Of the revision that the event is about, which may since have been replaced. */
  addresses: Addresses;
}

function subjectOf({ type, proposalId }: Row.Event): string {
  return proposalId ? `${type} #${proposalId}` : type;
}

export function webhooksFor(
  { event, addresses: { logTo } }: EventInContext,
  { webhooks }: Policy,
  slug: string,
): NewDelivery[] {
  const { type, data } = typedDataOf(event);
  return [...webhooks].flatMap(([name, { events }]) => {
    const isWanted =
      type === "webhook.tested" ? data.name === name : (events?.includes(type) ?? true) || logTo?.type === name;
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

export function callbacksFor({ event, addresses: { callback: url } }: EventInContext, policy: Policy): NewDelivery[] {
  const callback = url && callbackFor(policy, url);
  const typed = callback && typedDataOf(event);
  if (!typed || !isAbout(typed, "proposal") || !typed.data.calls_back) return [];
  const { status, hash } = typed.data;
  const body = JSON.stringify({
    type: event.type,
    timestamp: event.at.toISOString(),
    data: { id: event.proposalId, status, hash },
  });
  return [{ kind: "callback", receiver: callback.prefix, seq: event.seq, subject: subjectOf(event), url, body }];
}

type Endpoint = { url: string; secret: string };

async function deliver(
  { store, snapshot }: DeliveryBatch,
  delivery: Row.Delivery,
  endpoint: Endpoint | undefined,
): Promise<DeliveryResult & { reply?: Reply }> {
  if (!endpoint) return { delivery, status: "dropped", answer: "It is no longer in the settings." };
  const reply = await postSigned(store, {
    // By content, since after a restore new events take the numbers of lost ones.
    id: `msg_${shortDigest(`${snapshot.id} ${delivery.body}`)}`,
    url: endpoint.url,
    secret: namedSecret(store, snapshot, endpoint.secret),
    body: delivery.body,
    timeout: TIMEOUT,
  });
  const problem = problemWith(reply);
  return { delivery, status: problem ? "waiting" : "delivered", answer: problem, reply };
}

function afterOutage(results: DeliveryResult[], streak: number) {
  return { results, streak: streak + 1, pause: Math.min(30 * SECOND, SECOND * 2 ** streak) };
}

/** One at a time, so that events arrive in order while the receiver is up. */
export const sendWebhooks: Sender = async (batch) => {
  const results: DeliveryResult[] = [];
  const until = performance.now() + BATCH_TIME;
  for (const delivery of batch.deliveries) {
    const { reply, ...tried } = await deliver(batch, delivery, batch.snapshot.policy.webhooks.get(batch.receiver));
    results.push(tried);
    // A receiver that refuses one message is up, and may well take the next.
    if (reply && (reply.kind !== "answered" || reply.status >= 500 || reply.status === 429))
      return afterOutage(results, batch.streak);
    if (performance.now() > until) break;
  }
  return { results, streak: 0, pause: 0 };
};

/** Several at once: each is another workflow's, and one that fails says nothing about the next. */
export const sendCallbacks: Sender = async (batch) => {
  const results = await Promise.all(
    batch.deliveries.slice(0, CALLBACKS_AT_ONCE).map((delivery) => {
      const { url } = delivery;
      const callback = url && callbackFor(batch.snapshot.policy, url);
      return deliver(batch, delivery, url && callback ? { url, secret: callback.secret } : undefined);
    }),
  );
  return results.some(({ reply }) => reply?.kind === "not_sent")
    ? afterOutage(results, batch.streak)
    : { results, streak: 0, pause: 0 };
};
