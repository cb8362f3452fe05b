import { describe, expect, vi } from "vitest";
import { DAY, MINUTE } from "@/lib/core/time";
import { resolveProposal } from "@/lib/proposals/resolve";
import { systemIn } from "../../core/actor";
import { subjectOf } from "../../execution/sources";
import { testOn } from "../../testing/billing";
import { ENGINES } from "../../testing/targets.js";
import { refusal } from "../../testing/world";
import { contentOf } from "../../workspace/loaded";
import { runCommand } from "../../writer/run-command";
import { requireTarget } from "../find";

/**
 * Starts an attempt as a node does, and leaves it there. What is returned sends that node's commit, and
 * records nothing.
 */
async function startAndGoQuiet({ store, operator }, { id, hash }) {
  const loaded = await runCommand(store, systemIn(operator.workspaceId), id, {
    type: "start",
    hash,
    claimId: "quiet",
    settingsVersion: 1,
    lease: 5_000,
    findings: [],
  });
  const content = await contentOf(store, loaded);
  const run = {
    ...subjectOf(loaded.proposal, content),
    id: content.id,
    sealed: content.sealed,
    attempt: 1,
    proposal: id,
    hash,
  };
  return () =>
    requireTarget(store, loaded.snapshot, "billing").apply({
      ...run,
      approver: "a",
      lateArguments: {},
      rechecks: [],
      hasExpired: () => false,
    });
}

describe.each(ENGINES)("recovering on %s", (engine) => {
  const test = testOn(engine);

  test("a commit that was never recorded is found by its receipt, also after a spell as unknown", async ({
    world,
    billing,
  }) => {
    const proposal = await world.approve(await billing.call("credit", { amount: 5 }));
    await (await startAndGoQuiet(world, proposal))();
    await billing.point("file:/nowhere");
    world.jump(MINUTE);
    billing.startExecutor();
    await vi.waitFor(async () => expect((await world.get(proposal)).status).toBe("unknown"), { timeout: 30_000 });

    const guess = resolveProposal(world.store, world.editor, proposal.id, { outcome: "failed", reason: "A guess" });
    expect((await refusal(guess)).message).toContain("Its receipt settles this");

    await billing.point(billing.url);
    world.jump(MINUTE);
    expect(await billing.outcome(proposal)).toMatchObject({
      status: "executed",
      execution: { result: { keys: [{ id: 1 }] } },
    });
    await billing.outcome(await world.approve(await billing.undo(proposal)));
    expect(await billing.column("SELECT id FROM credits")).toEqual([]);
  });

  test("an attempt with no receipt is tried again, and cannot land afterwards", async ({ world, billing }) => {
    const proposal = await world.approve(await billing.call("credit", { amount: 5 }));
    const lateCommit = await startAndGoQuiet(world, proposal);
    world.jump(MINUTE);
    billing.startExecutor();
    expect((await billing.outcome(proposal)).status).toBe("executed");
    await lateCommit();
    expect([await billing.column("SELECT id FROM credits"), await billing.receipts()]).toEqual([["1"], ["committed"]]);
  });

  test("once recovery has said that nothing ran, a tombstone stops the slow node's commit", async ({
    world,
    billing,
  }) => {
    const proposal = await world.approve(await billing.call("credit", { amount: 5 }));
    const lateCommit = await startAndGoQuiet(world, proposal);
    world.jump(7 * DAY);
    billing.startExecutor();
    await vi.waitFor(async () => expect((await world.get(proposal)).status).toBe("expired"), { timeout: 30_000 });
    expect((await lateCommit()).ending.outcome).toBe("rolled_back");
    expect([await billing.column("SELECT id FROM credits"), await billing.receipts()]).toEqual([[], ["tombstone"]]);
  });
});
