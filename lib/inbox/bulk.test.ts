import { expect } from "vitest";
import { DAY } from "../core/time";
import { refund } from "../testing/envelopes.js";
import { refusal, test } from "../testing/world";
import { timelineOf } from "../views/present";
import { moveInBulk } from "./bulk";
import { previewBulk } from "./bulk-preview";

const listed = (...proposals) => proposals.map(({ id, hash, status }) => ({ id, hash, status }));

test("a bulk approval covers only the listed revisions, and nothing sensitive or irreversible", async ({ world }) => {
  const [plain, revised, taken, sensitive, irreversible] = await Promise.all(
    [{}, {}, {}, { risk_class: "sensitive" }, { rollback: { reversible: false } }].map((more, key) =>
      world.submit(refund({ idempotency_key: key, ...more })),
    ),
  );
  await world.revise(revised, refund({ action: { amount_cents: 1_000_000 } }));
  await world.decide(taken, "reject", world.colleague);
  const items = listed(plain, revised, taken, sensitive, irreversible);

  expect(await refusal(moveInBulk(world.store, world.viewer, { move: "approve", items }))).toMatchObject({
    code: "forbidden",
  });
  expect(
    (await moveInBulk(world.store, world.editor, { move: "approve", items })).map(({ refusal }) => refusal),
  ).toEqual([
    null,
    "It has been revised since it was listed.",
    expect.stringContaining("rejected by colleague@example.com"),
    "This action is sensitive. Approve it from its card.",
    "This action cannot be undone. Approve it from its card.",
  ]);
  expect(await world.counts()).toEqual({ approved: 1, pending: 3, rejected: 1 });
  expect((await timelineOf(world.store, world.operator.workspaceId, plain.id)).at(-1).data).toMatchObject({
    in_bulk: true,
  });
});

test("what expired over a weekend is renewed or withdrawn together", async ({ world }) => {
  const proposals = await Promise.all([1, 2, 3].map((key) => world.submit(refund({ idempotency_key: key }))));
  world.jump(8 * DAY);
  const [first, ...rest] = listed(...proposals).map((item) => ({ ...item, status: "expired" }));
  await moveInBulk(world.store, world.editor, { move: "renew", items: rest });
  await moveInBulk(world.store, world.editor, { move: "withdraw", items: [first] });
  expect(await world.counts()).toEqual({ pending: 2, withdrawn: 1 });
});

test("a rejection in bulk does not overturn an approval that came after the tick", async ({ world }) => {
  const proposals = [await world.submit(), await world.submit()];
  await world.approve(proposals[0], world.colleague);
  expect(await moveInBulk(world.store, world.editor, { move: "reject", items: listed(...proposals) })).toMatchObject([
    { refusal: "This proposal was already approved by colleague@example.com." },
    { status: "rejected" },
  ]);
});

test("an approval shows each action's fields, and leaves out what a table cannot show or a card would warn of", async ({
  world,
}) => {
  await world.settings({ rules: [{ name: "wire", target: "bank", outcome: "require_approval", risk: "critical" }] });
  const again = refund({ idempotency_key: "first" });
  await world.decide(await world.submit(again), "reject");
  const proposals = [
    await world.submit(refund({ summary: "A small refund", action: { order: { cents: 90_000 } } })),
    await world.submit(refund({ target_system: { name: "bank", operation: "wire" } })),
    await world.submit(refund({}, { body: "long ".repeat(50) })),
    await world.submit(refund({ changes: [{ kind: "file", path: "a.md", before: "a", after: "b" }] })),
    await world.submit({ ...again, idempotency_key: "second" }),
  ];
  const input = { move: "approve", items: listed(...proposals) };
  expect(await previewBulk(world.store, world.editor, input)).toMatchObject([
    { leftOutBecause: null, shown: { fields: { "order.cents": 90_000 } } },
    { leftOutBecause: expect.stringContaining("critical") },
    { leftOutBecause: expect.stringContaining("body is too long") },
    { leftOutBecause: expect.stringContaining("file's diff") },
    { leftOutBecause: expect.stringContaining("#1 was for the same action") },
  ]);
  await moveInBulk(world.store, world.editor, input);
  expect(await world.counts()).toEqual({ approved: 1, pending: 4, rejected: 1 });
});

test("an approval leaves out what shares a record with a rejection, and marks what shares one with an open proposal", async ({
  world,
}) => {
  const forOrder = (id) => world.submit(refund({ affected_record: { type: "order", id } }));
  await world.decide(await forOrder("a"), "reject");
  const items = listed(await forOrder("a"), await forOrder("b"), await forOrder("b"));
  expect(await previewBulk(world.store, world.editor, { move: "approve", items })).toMatchObject([
    { leftOutBecause: expect.stringContaining("#1 was for the same record") },
    { shown: { sameRecord: [4] } },
    { shown: { sameRecord: [3] } },
  ]);
});
