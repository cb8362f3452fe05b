import { expect } from "vitest";
import { DAY, MINUTE } from "../core/time";
import { refund } from "../testing/envelopes.js";
import { refusal, test } from "../testing/world";
import { readInsights } from "./insights";
import { dismissSuggestion, draftSuggestion } from "./suggestions";
import { explainProposal } from "./why";

const insightsOf = (world, query = {}) => readInsights(world.store, world.viewer, query);

test("it adds up outcomes and times by agent, goal and rule", async ({ world }) => {
  await world.settings({
    rules: [{ name: "small", target: "stripe", operation: "refund", when: "action.cents < 10", outcome: "allow" }],
  });
  const propose = (key, cents, more = {}) =>
    world.submit(refund({ idempotency_key: key, action: { cents }, goal: "Fair bills", ...more }));
  const waiting = await Promise.all(Array.from({ length: 11 }, (_none, key) => propose(key, 100)));
  for (const proposal of waiting.slice(0, 10)) {
    world.jump(10 * MINUTE);
    await world.decide(proposal, proposal === waiting[0] ? "reject" : "approve");
  }
  const auto = await propose("auto", 1, { goal: null });
  await world.report(await world.claim(auto), "succeeded");
  await propose("auto", 1);
  await refusal(world.claim(auto, { claim_id: "again" }));
  await refusal(world.claim(waiting[1], { rechecks: [{ condition: "open", passed: false }] }));
  world.jump(8 * DAY);

  const { total, groups, daily } = await insightsOf(world);
  expect(total).toMatchObject({
    proposed: 12,
    auto_approved: 1,
    approved: 9,
    rejected: 1,
    executed: 1,
    stale: 1,
    duplicates: 2,
    expired_unreviewed: 1,
    auto_share: 1 / 11,
  });
  expect([total.median_ms / (50 * MINUTE), total.p90_ms / (90 * MINUTE)]).toEqual([
    expect.closeTo(1, 1),
    expect.closeTo(1, 1),
  ]);
  expect([groups, daily.length, daily.at(-1).expired_unreviewed]).toEqual([[{ name: "bot", ...total }], 30, 1]);
  expect((await insightsOf(world, { by: "goal" })).groups).toMatchObject([
    { name: "Fair bills", proposed: 11 },
    { name: "", proposed: 1 },
  ]);
  expect((await insightsOf(world, { by: "rule" })).groups).toMatchObject([
    { name: "", approved: 9 },
    { name: "small", auto_share: 1 },
  ]);
  expect((await insightsOf(world, { days: 7 })).total).toMatchObject({ proposed: 0, median_ms: null });
});

test("twenty approvals and no objection suggest a rule that stays within them", async ({ world }) => {
  const propose = (key, cents, currency = "usd") =>
    world.submit(
      refund({
        idempotency_key: key,
        action: { cents, currency, order_id: key, fee: { cents: key % 3 } },
      }),
    );
  for (let key = 1; key <= 20; key++) {
    expect((await insightsOf(world)).suggestions).toEqual([]);
    await world.approve(await propose(key, 100 * key));
  }
  const [kind] = (await insightsOf(world)).suggestions;
  expect(kind).toEqual({ agent: "bot", target: "stripe", operation: "refund", approvals: 20 });

  const draft = await draftSuggestion(world.store, world.admin, { ...kind, text: "rules: []\n" });
  expect(draft).toContain('action.cents >= 100 && action.cents <= 2000 && action.currency == "usd"');

  await world.settings(draft.replace("routine-bot-stripe-refund", "renamed"));
  expect((await insightsOf(world)).suggestions).toEqual([]);
  const statuses = [
    await propose(21, 2000),
    await propose(22, 2001),
    await propose(23, -5),
    await propose(24, 500, "eur"),
  ].map(({ status }) => status);
  expect(statuses).toEqual(["approved", "pending", "pending", "pending"]);

  await world.settings({ rules: [] });
  await world.decide(await propose(25, 500), "reject");
  expect((await insightsOf(world)).suggestions).toEqual([]);
});

test("an edit or a return counts against the operation that was proposed, however late it is added up", async ({
  world,
}) => {
  const as = (operation, key) => refund({ idempotency_key: key, target_system: { name: "stripe", operation } });
  await world.revise(await world.submit(as("refund", 1)), as("credit", 1), world.editor);
  await world.revise(
    await world.decide(await world.submit(as("refund", 2)), "request_changes", world.editor, "No"),
    as("credit", 2),
  );

  const totalsFor = async ({ id }) => (await explainProposal(world.store, world.viewer, id)).operation_totals;
  expect([await totalsFor(await world.submit(as("refund", 3))), await totalsFor({ id: 1 })]).toMatchObject([
    { proposed: 3, edited: 1, sent_back: 1 },
    { proposed: 0, edited: 0, sent_back: 0 },
  ]);
});

test("goals past a day's 200 count together", async ({ world }) => {
  const propose = (key, goal) => world.submit(refund({ idempotency_key: key, goal }));
  await Promise.all(Array.from({ length: 200 }, (_none, key) => propose(key, `Run ${key}`)));
  await insightsOf(world);
  await Promise.all(["Run 7", "A", "B", "C"].map((goal) => propose(goal, goal)));
  expect((await insightsOf(world, { by: "goal" })).groups.slice(0, 2)).toMatchObject([
    { name: "Other goals", proposed: 3 },
    { name: "Run 7", proposed: 2 },
  ]);
});

/** Twenty approved refunds of $10 to $29. */
async function approveTwenty(world) {
  const approved = [];
  for (let dollars = 10; dollars < 30; dollars++)
    approved.push(await world.approved(refund({}, { amount_cents: 100 * dollars })));
  return approved;
}

test("no rule is suggested for shell commands, which it could not bound", async ({ world }) => {
  const target_system = { name: "shell", operation: "run" };
  for (let count = 0; count < 20; count++)
    await world.approved({ target_system, action: { command: `ls dir${count}` } });
  expect((await insightsOf(world)).suggestions).toEqual([]);
});

test("a suggestion takes no bound from what a rule escalated, and refuses a field that it has not seen", async ({
  world,
}) => {
  const text = JSON.stringify({
    rules: [{ name: "large", when: "action.amount_cents > 50000", outcome: "escalate", approvers: ["role:admin"] }],
  });
  await world.settings(text);
  await world.approve(await world.submit(refund({}, { amount_cents: 90_000 })), world.admin);
  await approveTwenty(world);
  const [kind] = (await insightsOf(world)).suggestions;
  await world.settings(await draftSuggestion(world.store, world.admin, { ...kind, text }));
  const statusOf = async (action) => (await world.submit(refund({}, action))).status;
  expect([
    await statusOf({ amount_cents: 3_000 }),
    await statusOf({ amount_cents: 2_000, destination: "acct_1" }),
    await statusOf({ amount_cents: 2_000 }),
  ]).toEqual(["pending", "pending", "approved"]);
});

test.for([
  ["an approval is revoked", (world, [first]) => world.decide(first, "revoke")],
  [
    "a rule covers it",
    (world) =>
      world.settings({ rules: [{ name: "all", target: "stripe", outcome: "escalate", approvers: ["role:admin"] }] }),
  ],
  ["an Admin dismisses it", (world, _approved, kind) => dismissSuggestion(world.store, world.admin, kind)],
])("a suggestion goes when %s", async ([, act], { world }) => {
  const approved = await approveTwenty(world);
  const { suggestions } = await insightsOf(world);
  expect(suggestions).toHaveLength(1);
  await act(world, approved, suggestions[0]);
  expect((await insightsOf(world)).suggestions).toEqual([]);
});

test("approving again after a revocation counts once, and a duplicate that ran was not stopped", async ({ world }) => {
  const envelope = refund();
  const first = await world.submit(envelope);
  for (const verdict of ["approve", "revoke", "approve"]) await world.decide(first, verdict);
  await world.report(await world.claim(first), "succeeded");
  const again = await world.submit(envelope);
  expect(again.follows).toMatchObject({ as: "possible_duplicate" });
  await world.report(await world.claim(await world.approve(again)), "succeeded");
  expect((await insightsOf(world)).total).toMatchObject({ approved: 2, executed: 2, duplicates: 0 });
});
