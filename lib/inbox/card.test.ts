import { expect } from "vitest";
import { DAY } from "../core/time";
import { chooseProposalRows } from "../proposals/row-choices";
import { testOn } from "../testing/billing";
import { refund, refusal, test } from "../testing/world";
import { revokeKey } from "../workspace/keys";
import { readCard } from "./card";

const cardOf = async ({ store, editor }, { id }) => JSON.parse(await readCard(store, editor, id));
const withBilling = testOn("sqlite");

test("a rejection for the same record is named after 100 newer proposals have run", async ({ world }) => {
  await world.settings({
    rules: [
      { name: "small", target: "stripe", operation: "refund", when: "action.amount_cents < 5", outcome: "allow" },
    ],
  });
  const forOrder = (amount_cents) => refund({ affected_record: { type: "order", id: "7" } }, { amount_cents });
  await world.decide(await world.submit(forOrder(1_000)), "reject");
  for (let count = 0; count < 101; count++)
    await world.report(await world.claim(await world.submit(forOrder(1))), "succeeded");
  expect((await cardOf(world, await world.submit(forOrder(900)))).related).toMatchObject([
    { id: 1, status: "rejected" },
  ]);
});

test("an action that was just rejected is named when it comes again under a new key", async ({ world }) => {
  const envelope = refund();
  await world.decide(await world.submit({ ...envelope, idempotency_key: "a" }), "reject");
  const again = await world.submit({ ...envelope, idempotency_key: "b" });
  expect((await cardOf(world, again)).related).toMatchObject([{ id: 1, shares: "action" }]);
});

test("it says why a proposal cannot be renewed", async ({ world }) => {
  const proposal = await world.submit();
  world.jump(8 * DAY);
  expect((await cardOf(world, proposal)).cannotRevise).toBeNull();
  await revokeKey(world.store, world.operator, { agent: "bot" });
  expect((await cardOf(world, proposal)).cannotRevise).toContain("revoked");
});

withBilling(
  "it says who else has unticked rows, and that an undo without them was partial",
  async ({ world, billing }) => {
    const done = await billing.commit(billing.call("waive", { ids: [1, 2] }));
    const undo = await billing.undo(done);
    await chooseProposalRows(world.store, world.colleague, undo.id, { rows: ["invoices id 2"], included: false });
    expect((await cardOf(world, undo)).rows).toMatchObject({ unticked: [], untickedBy: ["colleague@example.com"] });
    await billing.execute(await world.approve(undo, world.colleague), {}, world.admin);
    expect((await cardOf(world, done)).undoneBy).toMatchObject({ status: "executed", isPartial: true });
  },
);

withBilling("it names the undo of a proposal, and an undo cannot be sent back", async ({ world, billing }) => {
  const done = await billing.commit(billing.call("waive", { ids: [1] }));
  const undo = await billing.undo(done);
  expect((await refusal(world.decide(undo, "request_changes", world.editor, "Why?"))).message).toContain("undo");
  await billing.commit(undo);
  expect((await cardOf(world, done)).undoneBy).toMatchObject({ id: undo.id, status: "executed", isPartial: false });
});

test("the action that was rejected is that of its last revision", async ({ world }) => {
  const of = (cents, idempotency_key) => refund({ action: { cents }, idempotency_key });
  await world.decide(await world.revise(await world.submit(of(1, "a")), of(900, "a")), "reject");
  const relatedTo = async (envelope) => (await cardOf(world, await world.submit(envelope))).related;
  expect([await relatedTo(of(900, "b")), await relatedTo(of(1, "c"))]).toMatchObject([[{ id: 1 }], []]);
});
