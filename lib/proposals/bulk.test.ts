import { expect } from "vitest";
import { DAY } from "../core/time";
import { refund } from "../testing/envelopes.js";
import { refusal, test } from "../testing/world";
import { timelineOf } from "../views/present";
import { moveInBulk } from "./bulk";

const listed = (...proposals) => proposals.map(({ id, hash }) => ({ id, hash }));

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
    expect.stringContaining("not the hash of the current revision"),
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
  await moveInBulk(world.store, world.editor, { move: "renew", items: listed(...proposals.slice(1)) });
  await moveInBulk(world.store, world.editor, { move: "withdraw", items: listed(proposals[0]) });
  expect(await world.counts()).toEqual({ pending: 2, withdrawn: 1 });
});
