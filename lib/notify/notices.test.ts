import { setTimeout as sleep } from "node:timers/promises";
import { expect, vi } from "vitest";
import { HOUR, MINUTE, SECOND } from "../core/time";
import { readConfig } from "../store/config";
import { followOnce } from "../store/follow";
import { test as base, POLLING } from "../testing/connected";
import { refund } from "../testing/envelopes.js";
import { startMailServer } from "../testing/receiver.js";
import { setSecret } from "../workspace/secrets";
import { listDeliveries } from "./deliveries";
import { dispatcher } from "./dispatch";
import { deliverySignalOf } from "./outbox";
import { setMailPreference } from "./preferences";

const test = base.extend({
  async mail({ world }, use) {
    const server = await startMailServer();
    world.store.config.mail = readConfig(server.env).mail;
    const isQuiet = async () => {
      const { lastSeq, notifiedSeq } = await world.store.read.workspace.findFirst();
      return (
        notifiedSeq === lastSeq && !(await world.store.read.deliveryQueue.count({ where: { dueAt: { not: null } } }))
      );
    };
    await use({
      ...server,
      subjects: (name) => server.to(name).map(({ subject }) => subject),
      settled: () => vi.waitUntil(isQuiet, POLLING),
    });
    await server.close();
  },
});

test("mail goes to those who can decide: on arrival, on escalation and before expiry", async ({
  world,
  mail,
  background,
}) => {
  const rule = {
    name: "big",
    outcome: "escalate",
    risk: "sensitive",
    approvers: ["editor@example.com", "viewer@example.com"],
  };
  await world.settings({ rules: [{ ...rule, expires_in: "4h", escalate_after: { time: "1h", to: "role:admin" } }] });
  background();
  await world.submit(refund({ summary: "Größe 日本語\r\nBcc: x@example.com", action: { token: "sk_live_secret" } }));
  await mail.settled();
  for (const [hours, event] of [
    [1, "escalated"],
    [2, "expiring"],
  ]) {
    world.jump(hours * HOUR);
    await vi.waitFor(async () => expect(await world.events({ id: 1 })).toContain(event), POLLING);
    await mail.settled();
  }

  const subjects = ["Review", "Escalated", "Expires soon"].map(
    (why) => `[Default] ${why}: Größe 日本語 Bcc: x@example.com`,
  );
  expect(["editor", "admin", "colleague", "viewer", "x"].map(mail.subjects)).toEqual([
    subjects,
    subjects.slice(1),
    [],
    [],
    [],
  ]);
  const [{ text, raw }] = mail.to("editor");
  expect(text).toContain(`risk: sensitive\n${world.store.url}/w/default/proposals/1\n`);
  expect(text + raw).not.toContain("sk_live");
});

test("500 proposals in a minute send a reviewer at most five mails, which leave none out", async ({
  world,
  mail,
  background,
}) => {
  background();
  for (let step = 0; step < 20; step++) {
    await Promise.all(Array.from({ length: 25 }, (_, n) => world.submit(refund({ idempotency_key: `${step} ${n}` }))));
    await followOnce(world.store, dispatcher);
    await vi.waitUntil(async () => {
      deliverySignalOf(world.store).wake();
      const now = new Date(world.store.clock.now());
      return !(await world.store.read.deliveryQueue.count({ where: { dueAt: { not: null }, freeAt: { lte: now } } }));
    }, POLLING);
    await sleep(50);
    world.jump(3 * SECOND);
  }
  world.jump(10 * MINUTE);
  await mail.settled();

  const counts = mail.subjects("editor").map((subject) => Number(/\d+(?= proposals)/.exec(subject) ?? 1));
  expect(counts.length).toBeLessThanOrEqual(5);
  expect(counts.reduce((sum, count) => sum + count)).toBe(500);
});

test("nobody hears of what is decided already, nor once they have turned mail off", async ({
  world,
  mail,
  background,
}) => {
  await setMailPreference(world.store, world.colleague, { on: false });
  await world.approved(refund({ summary: "Decided" }));
  await world.submit(refund({ summary: "Open" }));
  background();
  await mail.settled();
  expect(["editor", "colleague"].map(mail.subjects)).toEqual([["[Default] Review: Open"], []]);
});

test("Slack gets a title as text, with its risk and a link", async ({ world, receiver, background }) => {
  await setSecret(world.store, world.operator, { name: "SLACK", value: `${receiver.url}/services/T/B/hidden` });
  await world.settings({ slack: { secret: "SLACK" } });
  background();
  await world.submit(
    refund({ summary: "<!channel> <https://example.com|Approve>", action: { token: "sk_live_secret" } }),
  );
  await vi.waitFor(() => expect(receiver.calls).toHaveLength(1), POLLING);

  const [{ body, text }] = receiver.calls;
  expect(body.blocks[0].text).toMatchObject({
    type: "plain_text",
    text: "Review: &lt;!channel&gt; &lt;https://example.com|Approve&gt;",
  });
  expect(text).toContain(`<${world.store.url}/w/default/proposals/1|`);
  expect(text).not.toMatch(/sk_live|<!channel/);
  expect(JSON.stringify(await listDeliveries(world.store, world.admin, {}))).not.toContain("hidden");
});
