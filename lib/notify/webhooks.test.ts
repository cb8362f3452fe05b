import { expect, vi } from "vitest";
import { sha256 } from "../core/digest";
import { canonicalJson } from "../core/json/stringify";
import { DAY } from "../core/time";
import { POLLING, test } from "../testing/connected";
import { refund } from "../testing/envelopes.js";
import { refusal } from "../testing/world";
import { listDeliveries, resendDelivery, testWebhook } from "./deliveries";

const hook = ({ url }, more = {}) => ({ url, secret: "SIGNING", events: ["proposal.*"], ...more });
const calledTimes = (receiver, count) => vi.waitFor(() => expect(receiver.calls).toHaveLength(count), POLLING);
const logOf = async ({ store, admin }) => (await listDeliveries(store, admin, {})).items;

test("two nodes send each event once, in order and signed, from when the webhook was added", async ({
  world,
  receiver,
  background,
}) => {
  await world.submit();
  await world.settings({ webhooks: { archive: hook(receiver) } });
  const stops = [background(), background(await world.openNode())];
  const proposal = await world.approved(refund({ action: { token: "sk_live_secret" } }));
  await calledTimes(receiver, 2);
  for (const stop of stops) await stop();

  expect(receiver.calls.map((call) => call.verify())).toMatchObject([
    { type: "proposal.created", data: { proposal: proposal.id, data: { hash: proposal.hash } } },
    { type: "proposal.approved", data: { actor: { email: "editor@example.com" } } },
  ]);
  const { hash, ...event } = receiver.calls[1].body.data;
  expect(sha256(canonicalJson(event))).toBe(hash);
  expect(receiver.calls.map(({ text }) => text).join()).not.toContain("sk_live");
});

test("a failed delivery keeps its id and its back-off across a restart, and can be sent again", async ({
  world,
  receiver,
  background,
}) => {
  await world.settings({ webhooks: { archive: hook(receiver) } });
  receiver.answer = ({ response }) => void response.destroy();
  const stop = background();
  await world.submit();
  await vi.waitFor(
    async () =>
      expect(await logOf(world)).toMatchObject([{ status: "waiting", answer: expect.stringContaining("broke") }]),
    POLLING,
  );
  await stop();

  receiver.answer = () => 204;
  background(await world.openNode());
  await vi.waitFor(async () => expect(await logOf(world)).toMatchObject([{ status: "delivered" }]), POLLING);
  const sent = receiver.calls.length;
  await resendDelivery(world.store, world.admin, { id: (await logOf(world))[0].id });
  await calledTimes(receiver, sent + 1);
  expect(new Set(receiver.calls.map(({ headers, text }) => headers["webhook-id"] + text)).size).toBe(1);
});

test("neither a dead endpoint nor a refused event holds up others, and three days end the tries", async ({
  world,
  receiver,
  background,
}) => {
  await world.settings({ webhooks: { dead: hook(receiver, { url: `${receiver.url}/dead` }), live: hook(receiver) } });
  receiver.answer = ({ path, body }) => (path === "/dead" ? undefined : body.data.proposal === 1 ? 400 : 200);
  background();
  for (let n = 0; n < 20; n++) await world.submit(refund({ idempotency_key: n }));
  const counted = async (status) => (await logOf(world)).filter((one) => one.status === status).length;
  await vi.waitFor(async () => expect(await counted("delivered")).toBe(19), POLLING);
  expect(receiver.calls.filter(({ path }) => path === "/dead")).toHaveLength(1);

  await receiver.close();
  world.jump(4 * DAY);
  await vi.waitFor(async () => expect(await counted("failed")).toBe(21), POLLING);
});

test("a test reaches one webhook, and a log destination brings one proposal's events", async ({
  world,
  receiver,
  background,
}) => {
  await world.settings({
    webhooks: { crm: hook(receiver, { events: [] }), other: hook(receiver, { events: ["key.*"] }) },
  });
  background();
  await world.submit();
  const { id } = await world.submit(refund({ log_destination: { type: "CRM", record: 77 } }));
  await testWebhook(world.store, world.admin, { name: "crm" });
  await calledTimes(receiver, 2);
  expect(receiver.calls.map(({ body }) => body)).toMatchObject([
    { record: "77", data: { proposal: id } },
    { type: "webhook.tested" },
  ]);
  expect(await logOf(world)).toHaveLength(2);
  expect(await refusal(testWebhook(world.store, world.editor, { name: "crm" }))).toMatchObject({ code: "forbidden" });
});

test("a callback comes each time that a wait would end, and only under a listed prefix", async ({
  world,
  receiver,
  background,
}) => {
  await world.settings({ callbacks: [{ prefix: `${receiver.url}/waiting`, secret: "SIGNING" }] });
  for (const path of ["/waiting-room/1", "/waiting/../admin", "/waiting/%2e%2e/admin", "/waiting/..%2Fadmin"]) {
    const refused = await refusal(world.submit(refund({ callback_url: receiver.url + path })));
    expect(refused.issues).toMatchObject([{ path: "callback_url" }]);
  }

  const first = await world.submit(refund({ callback_url: `${receiver.url}/waiting/7?signature=s` }));
  await world.decide(first, "request_changes");
  const second = await world.approve(await world.revise(first, refund({ callback_url: `${receiver.url}/waiting/8` })));
  await world.report(await world.claim(second), "succeeded");
  background();
  await calledTimes(receiver, 2);
  expect(receiver.calls.map((call) => [call.path, call.verify().data]).sort()).toEqual([
    ["/waiting/7?signature=s", { id: first.id, status: "needs_revision", hash: first.hash }],
    ["/waiting/8", { id: first.id, status: "approved", hash: second.hash }],
  ]);
  expect(await logOf(world)).toHaveLength(2);
});
