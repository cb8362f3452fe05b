import { expect } from "vitest";
import { DAY } from "../core/time";
import { proposeFileEdit } from "../proposals/files";
import { showSettings } from "../settings/versions";
import { testOn } from "../testing/billing";
import { billingSettings } from "../testing/targets.js";
import { refund, refusal, test } from "../testing/world";
import { replaySettings } from "./replay";
import { saveSettings } from "./save-impact";

const allow = (fields = {}) => ({
  name: "small",
  target: "stripe",
  operation: "refund",
  when: "action.amount_cents <= 100",
  outcome: "allow",
  ...fields,
});
const of = (amount_cents) => refund({}, { amount_cents });

async function stepsOf(world, settings, by = world.admin) {
  const steps = [];
  for await (const step of await replaySettings(world.store, by, { text: JSON.stringify(settings) })) steps.push(step);
  return steps;
}
const reportOf = async (...args) => (await stepsOf(...args)).at(-1).report;

test("what a person rejected or edited, and the draft would allow, comes first; nothing is saved", async ({
  world,
}) => {
  await world.decide(await world.submit(of(50)), "reject");
  await world.revise(await world.submit(of(60)), of(500), world.editor);
  await world.approved(of(70));
  await world.submit(of(1000));
  await world.submit(of(9000));

  const report = await reportOf(world, {
    rules: [allow(), { name: "huge", when: "action.amount_cents > 5000", outcome: "deny" }],
  });
  expect(report).toMatchObject({ total: 5, changed: 4, rejectedButAllowed: 1 });
  expect(report.changes.map(({ id, to, objection }) => [id, to, objection])).toEqual([
    [1, "allow", "rejected"],
    [2, "allow", "edited"],
    [5, "deny", null],
    [3, "allow", null],
  ]);
  expect((await showSettings(world.store, world.admin)).version).toBe(0);
  expect((await refusal(reportOf(world, {}, world.editor))).code).toBe("forbidden");
});

test("budgets are replayed over time, and the settings in force change nothing", async ({ world }) => {
  for (const wait of [0, 0, 0, DAY, 0, 0]) {
    world.jump(wait);
    await world.submit(of(5));
  }
  const limited = { rules: [allow({ limit: { count: 2, per: "1d" } })] };
  expect((await reportOf(world, limited)).changes.map(({ id }) => id)).toEqual([5, 4, 2, 1]);
  await world.settings(limited);
  expect((await reportOf(world, limited)).changed).toBe(0);
});

test("a long replay reports progress, counts everything, and keeps the oldest rejection on top", async ({ world }) => {
  await world.decide(await world.submit(of(5)), "reject");
  await Promise.all(Array.from({ length: 2_100 }, () => world.submit(of(5))));
  const steps = await stepsOf(world, { rules: [allow()] });
  const { report } = steps.pop();
  expect(steps.map(({ done }) => done)).toEqual([0, 1024, 2048]);
  expect([report.changed, report.changes.length, report.changes[0].id]).toEqual([2_101, 100, 1]);
});

test("a misspelt field changes no outcome, and the replay says why", async ({ world }) => {
  await world.submit(of(5));
  expect(await reportOf(world, { rules: [allow({ when: "action.amount < 100" })] })).toMatchObject({
    changed: 0,
    warnings: ["On 1 proposal: Rule small could not be evaluated: No such key: amount."],
  });
});

test("dropping a second approver is a change, though the outcome is the same", async ({ world }) => {
  await world.settings({ rules: [{ name: "pair", outcome: "require_approval", approvals: 2 }] });
  await world.submit();
  expect((await reportOf(world, { rules: [] })).changes).toMatchObject([
    { from: "require_approval", to: "require_approval", differences: [expect.stringContaining("2")] },
  ]);
});

test("making a folder direct is a change for an agent that may write", async ({ world }) => {
  const writer = await world.newAgent("writer", { scopes: ["files:write"] });
  await proposeFileEdit(world.store, writer, "notes/a.md", { text: "a", base_version: null });
  expect((await reportOf(world, { folders: { notes: "direct" } })).changes).toMatchObject([{ to: "allow" }]);
});

test("allowing what a reviewer sent back is a change, also once the agent has revised it", async ({ world }) => {
  await world.revise(await world.decide(await world.submit(of(50)), "request_changes", world.editor, "No"), of(500));
  expect((await reportOf(world, { rules: [allow()] })).changes).toMatchObject([
    { to: "allow", objection: "sent back" },
  ]);
});

test("a save that would deny open proposals says so, and saves only once that is accepted", async ({ world }) => {
  await world.submit();
  await world.approved();
  const save = (accepted) => saveSettings(world.store, world.admin, { text: "default: deny\n", accepted });
  const impact = [{ effect: "denied", count: 2 }];
  expect([await save({ denied: 1 }), await reportOf(world, { default: "deny" })]).toMatchObject([
    { impact },
    { impact },
  ]);
  expect(await world.counts()).toEqual({ pending: 1, approved: 1 });
  expect(await save({ denied: 2 })).toMatchObject({ version: 1 });
  expect(await world.counts()).toEqual({ denied: 2 });
});

test("an approval that was revoked is an objection, though it was given again", async ({ world }) => {
  const proposal = await world.submit(of(50));
  for (const verdict of ["approve", "revoke", "approve"]) await world.decide(proposal, verdict);
  expect((await reportOf(world, { rules: [allow()] })).changes).toMatchObject([{ objection: "revoked" }]);
});

testOn("sqlite")("a capability's new argument, or another way to commit, is a change", async ({ world, billing }) => {
  await billing.call("waive", { ids: [1] });
  const changesUnder = async (waive) => (await reportOf(world, billingSettings({ waive }))).changes;
  expect(await changesUnder({ args: { ids: "integer[]", note: "string" } })).toMatchObject([{ to: "deny" }]);
  expect(await changesUnder({ commit: "manual" })).toMatchObject([{ differences: ["Commit: auto → manual"] }]);
});
