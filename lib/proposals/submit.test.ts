import { expect } from "vitest";
import { DAY, iso, MINUTE } from "../core/time";
import { refund, refusal, test, workspaceOn } from "../testing/world";
import { present } from "../views/present";
import { submitProposal } from "./submit";

test("with no rules a proposal waits seven days for a person, whatever it claims", async ({ world }) => {
  const proposal = await world.submit(
    refund({ approval: { status: "approved" }, policy_decision: { status: "allow" }, actor: "someone-else" }),
  );
  expect(proposal).toMatchObject({
    id: 1,
    handle: "wrp://1",
    status: "pending",
    agent: "bot",
    decision: null,
    execution: null,
  });
  expect(proposal.policy_decision).toMatchObject({ status: "require_approval", rules: [] });
  expect(Date.parse(proposal.expires_at) - Date.parse(proposal.created_at)).toBe(7 * DAY);
});

test("a claim of blocked denies it", async ({ world }) => {
  const proposal = await world.submit(refund({ risk_class: "Blocked" }));
  expect(await world.events(proposal)).toEqual(["created", "denied"]);
});

test("people cannot propose", async ({ world }) => {
  expect((await refusal(world.submit(refund(), world.admin))).code).toBe("forbidden");
});

test("values come back exactly, NUL and half an emoji included", async ({ world: { store, agent, get } }) => {
  const odd = "a\\u0000\\ud83d";
  const action = `{"id":9007199254740993,"price":19.90,"text":"${odd}"}`;
  const text = `{"summary":"${odd}","idempotency_key":"${odd}","affected_record":{"id":"${odd}"},"target_system":{"name":"a","operation":"b"},"action":${action}}`;
  await submitProposal(store, agent, text);
  const replayed = await submitProposal(store, agent, text);
  expect(replayed.created).toBe(false);
  expect(await present(store, agent, replayed)).toContain(action);
  expect((await get({ id: 1 })).title).toBe("a\0\ud83d");
});

test("the same key before, during and after execution is one proposal, with its current status each time", async ({
  world,
}) => {
  const envelope = refund({ idempotency_key: "k" });
  const proposal = await world.submit(envelope);
  const statuses = [];
  for (const step of [() => {}, world.approve, world.claim, (one) => world.report(one, "succeeded")]) {
    await step(proposal);
    const replay = await world.submit({ ...envelope, reason: "Worded differently", created_at: "later" });
    statuses.push(`${replay.id} ${replay.status}`);
  }
  expect(statuses).toEqual(["1 pending", "1 approved", "1 executing", "1 executed"]);
});

test("fifty copies at once, on two nodes, make one proposal", async ({ world }) => {
  const nodes = [world.store, await world.openNode()];
  const text = JSON.stringify(refund({ idempotency_key: "k" }));
  const answers = await Promise.all(
    Array.from({ length: 50 }, (_none, index) => submitProposal(nodes[index % 2], world.agent, text)),
  );
  expect(answers.filter(({ created }) => created)).toHaveLength(1);
  expect(new Set(answers.map(({ proposal }) => proposal.id))).toEqual(new Set([1]));
});

test("a key reused for something else is refused, and another agent learns no details", async ({ world }) => {
  const envelope = refund({ idempotency_key: "k" });
  await world.submit(envelope);
  expect((await refusal(world.submit(refund({ idempotency_key: "k" })))).code).toBe("idempotency_key_reused");
  expect((await refusal(world.submit({ ...envelope, state_rechecks: [{ condition: "x" }] }))).code).toBe(
    "idempotency_key_reused",
  );
  expect(await refusal(world.submit(envelope, await world.newAgent("other")))).toEqual({
    code: "duplicate_action",
    message: expect.not.stringMatching(/bot|\d/),
  });
});

test("keys are separate for each tenant and workspace, and proposal ids for each agent", async ({ world }) => {
  const [keyed, named] = [refund({ idempotency_key: "k".repeat(900) }), refund({ proposal_id: 7 })];
  const tenantAgent = await world.newAgent("north", { tenant: "north" });
  const ids = [];
  for (const [envelope, by] of [
    [keyed],
    [keyed, tenantAgent],
    [named],
    [named],
    [named, await world.newAgent("other")],
    [keyed],
  ]) {
    ids.push((await world.submit(envelope, by)).id);
  }
  expect(ids).toEqual([1, 2, 3, 3, 4, 1]);
  const elsewhere = await workspaceOn(world.store, "elsewhere");
  expect((await elsewhere.submit(refund({ idempotency_key: keyed.idempotency_key }))).status).toBe("pending");
});

const ALLOW_ALL = {
  rules: [{ name: "all", target: "stripe", operation: "*", when: "action.amount_cents < 100", outcome: "allow" }],
};

test("after a rejection a changed envelope takes over the key, and a person must decide it", async ({ world }) => {
  await world.settings(ALLOW_ALL);
  const envelope = refund({ idempotency_key: "k" });
  await world.decide(await world.submit(envelope), "reject");
  expect((await world.submit(envelope)).status).toBe("rejected");

  const changed = refund({ idempotency_key: "k" }, { amount_cents: 5 });
  expect(await world.submit(changed)).toMatchObject({ id: 2, status: "pending", follows: { id: 1, as: "takeover" } });
  expect((await world.submit(changed)).id).toBe(2);
});

test("a repeat with no key is a possible duplicate for ten minutes", async ({ world }) => {
  await world.settings(ALLOW_ALL);
  const envelope = refund({}, { amount_cents: 5 });
  const [first, second] = await Promise.all([world.submit(envelope), world.submit(envelope)]);
  expect(first).toMatchObject({ status: "approved", follows: null });
  expect(second).toMatchObject({ status: "pending", follows: { id: 1, as: "possible_duplicate" } });
  world.jump(11 * MINUTE);
  expect(await world.submit(envelope)).toMatchObject({ status: "approved", follows: null });
});

test("an expiry in the past is refused and leaves the key unused, but a replay after expiry is answered", async ({
  world,
}) => {
  const expiring = (offset) => ({ idempotency_key: "k", approval: { expires_at: iso(Date.now() + offset) } });
  expect((await refusal(world.submit(refund(expiring(-MINUTE))))).issues[0].path).toBe("approval.expires_at");
  const envelope = refund(expiring(MINUTE));
  expect(await world.submit(envelope)).toMatchObject({ id: 1, expires_at: envelope.approval.expires_at });
  world.jump(2 * MINUTE);
  expect(await world.submit(envelope)).toMatchObject({ id: 1, status: "expired" });
});

test("a row that the database refuses fails alone, and leaves no gap", async ({ world, database }) => {
  await database.sql(`CREATE UNIQUE INDEX only_one ON "Proposal" ("target") WHERE "target" = 'fussy'`);
  const fussy = () => refund({ target_system: { name: "fussy", operation: "x" } });
  await world.submit(fussy());
  const results = await Promise.allSettled([refund(), fussy(), refund()].map((envelope) => world.submit(envelope)));
  expect(results.map((result) => result.value?.id ?? result.status)).toEqual([2, "rejected", 3]);
});
