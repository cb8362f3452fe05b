import { describe, expect, vi } from "vitest";
import { DAY, HOUR, MINUTE } from "../../core/time";
import { recheckProposal } from "../../proposals/recheck";
import { resolveProposal } from "../../proposals/resolve";
import { reportTargetResult } from "../../proposals/target-result";
import { waitForProposal } from "../../proposals/wait";
import { LARGE_REVISION } from "../../store/sizes";
import { test as base, POLLING } from "../../testing/connected";
import { refund } from "../../testing/envelopes.js";
import { refusal } from "../../testing/world";
import { revokeKey } from "../../workspace/keys";
import { runCommand } from "../../writer/run-command";
import { readResultToken } from "./result-token";

const MAIL = '{"target_system":{"name":"mailer","operation":"send"},"action":{"id":9007199254740993,"price":19.90}}';

const TWO_PEOPLE = { name: "two", outcome: "require_approval", approvals: 2 };

const test = base.extend({
  async mailer({ world, receiver, background }, use) {
    const configure = (more = {}, rest = {}) =>
      world.settings({ targets: { mailer: { kind: "http", url: receiver.url, secret: "SIGNING", ...more } }, ...rest });
    await configure();
    await use({
      configure,
      stop: background(),
      run: () => world.approved(MAIL),
      until: (proposal, shape) =>
        vi.waitFor(async () => {
          const now = await world.get(proposal);
          expect(now).toMatchObject(shape);
          return now;
        }, POLLING),
      report: ({ body }, result) =>
        reportTargetResult(world.store, readResultToken(world.store, body.result_token), result),
    });
  },
});

test("an approval sends one signed call, whose stated outcome settles it", async ({ world, receiver, mailer }) => {
  receiver.answer = () => [200, '{"outcome":"succeeded","result":{"sent":1}}'];
  const proposal = await mailer.run();
  expect(proposal).toMatchObject({ executor: "server", changes_source: "agent" });
  await mailer.until(proposal, { status: "executed", execution: { result: { sent: 1 }, can_undo: false } });

  expect(receiver.calls).toHaveLength(1);
  expect(receiver.calls[0].verify()).toMatchObject({ type: "proposal.execute", proposal: { hash: proposal.hash } });
  expect(receiver.calls[0].text).toContain('{"id":9007199254740993,"price":19.90}');
  expect(await refusal(world.claim(proposal))).toMatchObject({ code: "wrong_executor" });
});

test.for([
  [[200, { outcome: "failed", result: "No such mailbox" }], "failed"],
  [409, "stale"],
  [412, "stale"],
  [[422, "No such mailbox"], "failed"],
  [302, "unknown"],
  [500, "unknown"],
  ["a dropped connection", "unknown"],
  ["silence", "unknown"],
])("%j makes it %s, and it is not sent again", async ([answer, status], { world, receiver, mailer }) => {
  await mailer.configure({ timeout: answer === "silence" ? "1s" : "30s" });
  receiver.answer = ({ response }) =>
    answer === "silence" ? undefined : typeof answer === "string" ? void response.destroy() : answer;
  const proposal = await mailer.until(await mailer.run(), { status });
  expect(await world.store.read.proposal.findFirst({ where: { id: proposal.id } })).toMatchObject({ nextStepAt: null });
  expect(receiver.calls).toHaveLength(1);
});

test.for([[200], [200, { message: "Workflow was started" }], [202, { outcome: "maybe" }]])(
  "%j only means received, and the result comes with the token",
  async (answer, { world, receiver, mailer }) => {
    receiver.answer = () => answer;
    const proposal = await mailer.run();
    await vi.waitFor(async () => expect(await world.events(proposal)).toContain("received"), POLLING);
    expect(await world.get(proposal)).toMatchObject({ status: "executing" });

    const [call] = receiver.calls;
    const forged = call.body.result_token.replace(/\.\d+\./, ".2.");
    expect(await refusal(() => readResultToken(world.store, forged))).toMatchObject({ code: "unauthenticated" });
    expect(await mailer.report(call, { outcome: "failed" })).toEqual({ id: proposal.id, status: "failed" });
    expect(await mailer.report(call, { outcome: "failed" })).toEqual({ id: proposal.id, status: "failed" });
  },
);

test("a workflow that never reports ends as unknown, and its late result still counts", async ({
  world,
  receiver,
  mailer,
}) => {
  await mailer.configure({ idempotent: true });
  const proposal = await mailer.run();
  await vi.waitFor(async () => expect(await world.events(proposal)).toContain("received"), POLLING);
  world.jump(6 * MINUTE);
  await mailer.until(proposal, { status: "unknown", status_reason: expect.stringContaining("no result in time") });

  await resolveProposal(world.store, world.editor, proposal.id, {
    outcome: "failed",
    reason: "Nothing in the outbox.",
  });
  await mailer.report(receiver.calls[0], { outcome: "succeeded" });
  expect(await refusal(world.revise(proposal))).toMatchObject({ code: "already_executed" });
  expect(receiver.calls).toHaveLength(1);
});

test("a result that overtakes the answer to the call stands", async ({ receiver, mailer }) => {
  receiver.answer = async (call) => (await mailer.report(call, { outcome: "succeeded" })) && 500;
  const proposal = await mailer.until(await mailer.run(), { status: "executed" });
  await mailer.stop();
  await mailer.until(proposal, { status: "executed" });
});

test("with no connection it is retried until the target returns, or until expiry", async ({
  world,
  receiver,
  mailer,
}) => {
  await receiver.close();
  const abandoned = await mailer.until(await mailer.run(), {
    status: "approved",
    status_reason: expect.stringContaining("ECONNREFUSED"),
  });
  world.jump(8 * DAY);
  await mailer.until(abandoned, { status: "expired" });

  const proposal = await mailer.until(await mailer.run(), { status_reason: expect.stringContaining("No connection") });
  receiver.answer = () => [200, { outcome: "succeeded" }];
  await receiver.reopen();
  await mailer.until(proposal, { status: "executed" });
  expect(receiver.calls).toHaveLength(1);
});

test("an idempotent target gets the same call again, and refusing a repeat settles nothing", async ({
  receiver,
  mailer,
}) => {
  await mailer.configure({ idempotent: true });
  const answers = [503, 409, [200, { outcome: "succeeded" }]];
  receiver.answer = () => answers.shift();
  await mailer.until(await mailer.run(), { status: "executed" });
  expect(receiver.calls).toHaveLength(3);
  expect(new Set(receiver.calls.map(({ headers }) => headers["webhook-id"])).size).toBe(1);
});

test("a repeat stops when the rule that ran it no longer settles", async ({ world, receiver, mailer }) => {
  const allow = (settle) =>
    mailer.configure(
      { idempotent: true },
      { rules: [{ name: "a", target: "mailer", operation: "send", outcome: "allow", settle }] },
    );
  await allow(true);
  receiver.answer = async () => (await allow(false)) && 500;
  await mailer.until(await world.submit(MAIL), { status_reason: expect.stringContaining("rules do not allow it") });
  expect(receiver.calls).toHaveLength(1);
});

test("a target that stops being idempotent while a source answers is not called again", async ({
  world,
  receiver,
  mailer,
}) => {
  const rest = {
    sources: { shop: { kind: "http", url: `${receiver.url}/ask`, secret: "SIGNING" } },
    rules: [{ name: "a", outcome: "require_approval", rechecks: [{ condition: "open", source: "shop" }] }],
  };
  const runs = () => receiver.calls.filter(({ path }) => path !== "/ask");
  await mailer.configure({ idempotent: true }, rest);
  receiver.answer = async ({ path }) => {
    if (path !== "/ask") return 500;
    if (runs().length > 0) await mailer.configure({ idempotent: false }, rest);
    return [200, { rechecks: [{ condition: "open", passed: true }] }];
  };
  const proposal = await mailer.until(await mailer.run(), { status: "unknown" });
  expect((await world.view(waitForProposal(world.store, world.agent, proposal.id, { wait: 30 }))).next).toContain(
    "do not retry",
  );
  expect(runs()).toHaveLength(1);
});

test("only two large proposals run at once, and small ones pass them", async ({ world, receiver, mailer }) => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  receiver.answer = async ({ text }) => {
    if (text.length > LARGE_REVISION) await released;
    return [200, { outcome: "succeeded" }];
  };
  const large = (mark) => world.approved({ ...JSON.parse(MAIL), action: { text: mark.repeat(LARGE_REVISION) } });
  const proposals = [await large("a"), await large("b"), await large("c")];
  await mailer.until(await mailer.run(), { status: "executed" });
  expect((await world.get(proposals[2])).status).toBe("approved");
  release();
  for (const proposal of proposals) await mailer.until(proposal, { status: "executed" });
});

test("saving a rule does not stop an idempotent target's repeats", async ({ world, receiver, mailer }) => {
  await mailer.configure({ idempotent: true });
  receiver.answer = async () => {
    if (receiver.calls.length > 1) return [200, { outcome: "succeeded" }];
    await mailer.configure({ idempotent: true }, { rules: [{ ...TWO_PEOPLE, target: "another" }] });
    return 500;
  };
  const proposal = await mailer.until(await mailer.run(), { status: "executed" });
  expect(await world.events(proposal)).toContain("resent");
});

test.for([
  ["has expired", (world) => world.jump(8 * DAY)],
  ["key was revoked", (world) => revokeKey(world.store, world.operator, { agent: "bot" })],
  ["today's rules and roles", (world) => world.person("editor@example.com", "viewer")],
  ["today's rules and roles", (_world, { configure }) => configure({ idempotent: true }, { rules: [TWO_PEOPLE] })],
  ["rules do not allow it", (_world, { configure }) => configure({ idempotent: true }, { default: "deny" })],
  ["its target has changed", (_world, { configure }) => configure({ idempotent: true, url: "https://example.com" })],
])("a repeat stops once it says: %s", async ([why, change], { world, receiver, mailer }) => {
  await mailer.configure({ idempotent: true });
  receiver.answer = async () => {
    await change(world, mailer);
    return 500;
  };
  const proposal = await mailer.until(await mailer.run(), { status: "unknown" });
  world.jump(2 * HOUR);
  await mailer.until(proposal, { status: "unknown", status_reason: expect.stringContaining(why) });
  expect(receiver.calls).toHaveLength(1);
});

test("a late success stops the repeats of a later revision", async ({ world, receiver, mailer }) => {
  await mailer.configure({ idempotent: true });
  const first = await mailer.run();
  await vi.waitFor(async () => expect(await world.events(first)).toContain("received"), POLLING);
  world.jump(6 * MINUTE);
  await mailer.until(first, { status: "unknown" });
  await resolveProposal(world.store, world.editor, first.id, { outcome: "failed", reason: "Nothing in the outbox." });

  receiver.answer = async () => (await mailer.report(receiver.calls[0], { outcome: "succeeded" })) && 503;
  await world.approve(await world.revise(first));
  await mailer.until(first, { status_reason: expect.stringContaining("turned out to have run") });
  expect(receiver.calls).toHaveLength(2);
});

test("a node that dies during the call leaves it unknown", async ({ world, receiver, mailer }) => {
  await mailer.configure({ commit: "manual" });
  const { id, hash } = await mailer.run();
  const start = { type: "start", hash, claimId: "died", settingsVersion: 2, lease: MINUTE, findings: [] };
  await runCommand(world.store, world.editor, id, start);
  world.jump(2 * MINUTE);
  await mailer.until({ id }, { status: "unknown", status_reason: expect.stringContaining("stopped during the call") });
  expect(receiver.calls).toEqual([]);
});

test("a new address makes what is open stale, and a missing secret sends nothing", async ({
  world,
  receiver,
  mailer,
}) => {
  const proposal = await world.submit(MAIL);
  const { warnings } = await mailer.configure({ url: `${receiver.url}/other`, secret: "UNSET" });
  expect(warnings).toEqual([expect.stringContaining("Secret UNSET is not set")]);
  await mailer.until(proposal, { status: "stale" });
  await mailer.until(await mailer.run(), {
    status: "approved",
    status_reason: expect.stringContaining("Secret UNSET is not set"),
  });
  expect(receiver.calls).toEqual([]);
});

describe("a source", () => {
  const CHECKED = refund({
    state_rechecks: ["undisputed", "unrefunded"].map((condition) => ({ condition, source: "payments" })),
  });
  const sources = ({ url }) => ({
    sources: { payments: { kind: "http", url: `${url}/check`, secret: "SIGNING", timeout: "1s" } },
  });
  const saying = (...passed) => [
    200,
    { rechecks: passed.map((one, index) => ({ condition: CHECKED.state_rechecks[index].condition, passed: one })) },
  ];

  test("is asked on request and again at the claim, where a no makes it stale", async ({ world, receiver, mailer }) => {
    await mailer.configure({}, sources(receiver));
    const proposal = await world.approved(CHECKED);
    receiver.answer = () => saying(true, true);
    const checked = await world.view(recheckProposal(world.store, world.editor, proposal.id, {}));
    expect(checked.rechecks[0]).toMatchObject({ source: "payments", result: { passed: true, at: expect.any(String) } });
    expect(receiver.calls[0].verify()).toMatchObject({
      conditions: ["undisputed", "unrefunded"],
      proposal: { id: proposal.id },
    });

    receiver.answer = () => saying(true, false);
    expect(await refusal(world.claim(proposal))).toMatchObject({ code: "stale" });
  });

  test("that is down, slow or malformed has not passed", async ({ world, receiver, mailer }) => {
    await mailer.configure({}, sources(receiver));
    const proposal = await world.approved(CHECKED);
    const attested = CHECKED.state_rechecks.map(({ condition }) => ({ condition, passed: true }));
    for (const answer of [
      undefined,
      200,
      [200, "<html>"],
      saying(true),
      saying(true, "true"),
      saying(true, true).with(0, 500),
    ]) {
      receiver.answer = () => answer;
      expect(await refusal(world.claim(proposal, { rechecks: attested }))).toMatchObject({
        code: "unavailable",
        status: "approved",
      });
    }
    receiver.answer = () => saying(true, true);
    expect(await world.claim(proposal)).toMatchObject({ status: "executing" });
  });

  test("is asked just before a target is called", async ({ world, receiver, mailer }) => {
    await mailer.configure({}, sources(receiver));
    const answers = [503, saying(true, true), [200, { outcome: "succeeded" }]];
    receiver.answer = () => answers.shift();
    const proposal = await world.approved({ ...CHECKED, target_system: { name: "mailer", operation: "send" } });
    await mailer.until(proposal, {
      status: "executed",
      rechecks: [{ result: { passed: true } }, { result: { passed: true } }],
    });
    expect(receiver.calls.map(({ path }) => path)).toEqual(["/check", "/check", "/"]);
  });
});
