import { expect, vi } from "vitest";
import { systemIn } from "../core/actor";
import { BATCH_BYTES } from "../core/batches";
import { LIMITS } from "../core/limits";
import { DAY } from "../core/time";
import { readCard } from "../inbox/card";
import { getProposal } from "../proposals/get";
import { submitPlan } from "../proposals/plans";
import { withdrawProposal } from "../proposals/withdraw";
import { withWorkspace } from "../store/write";
import { POLLING, test } from "../testing/connected";
import { refund } from "../testing/envelopes.js";
import { workspaceOn } from "../testing/world";
import { runBatch } from "./batch";
import { enqueue } from "./queue";

const DENY_REFUNDS = { rules: [{ name: "none", target: "stripe", outcome: "deny" }] };
const nested = (depth) => (depth === 0 ? 1 : { in: nested(depth - 1) });

test("a plan that is nested to the limit can be read and rejected after the settings change", async ({ world }) => {
  const plan = await world.view(
    submitPlan(world.store, world.agent, { summary: "Deep", in: nested(LIMITS.depth - 1) }),
  );
  await world.settings(DENY_REFUNDS);
  expect(JSON.parse(await readCard(world.store, world.editor, plan.id)).proposal.status).toBe("pending");
  expect((await world.decide(plan, "reject")).status).toBe("rejected");
});

test("a proposal whose revision is damaged goes stale, and can be withdrawn", async ({ world, database }) => {
  const { id } = await world.submit();
  await database.sql(`UPDATE "Revision" SET "envelope" = '{'`);
  await world.settings({ default: "require_approval" });
  const { proposal } = await getProposal(world.store, world.editor, id);
  expect(proposal).toMatchObject({ status: "stale", note: expect.stringContaining("damaged") });
  expect((await withdrawProposal(world.store, world.editor, id, {})).proposal.status).toBe("withdrawn");
});

test("proposals that cannot be brought up to date hold up no other", async ({ world, database, background }) => {
  await Promise.all(Array.from({ length: 70 }, () => world.submit()));
  await world.settings(DENY_REFUNDS);
  await database.sql(`UPDATE "Proposal" SET "state" = '{'`);
  const other = await workspaceOn(world.store, "other");
  const waiting = await other.submit();
  world.jump(8 * DAY);
  background();
  await vi.waitFor(async () => expect(await other.events(waiting)).toContain("expired"), POLLING);
});

test("a batch reads only so many bytes of stored revisions, and the writer takes the rest next", async ({ world }) => {
  const large = () => world.submit(refund({}, { text: "x".repeat(BATCH_BYTES / 2) }));
  const proposals = [await large(), await large(), await large(), await large(), await large()];
  await world.settings(DENY_REFUNDS);
  const tasks = proposals.map(({ id }) => ({ actor: systemIn(1), id, command: { type: "catch_up" } }));
  expect(await withWorkspace(world.store, 1, (workspace) => runBatch(workspace, tasks))).toHaveLength(2);
  const answers = await Promise.all(tasks.map((task) => enqueue(world.store, task)));
  expect(answers.map(({ proposal }) => proposal.status)).toEqual(proposals.map(() => "denied"));
});
