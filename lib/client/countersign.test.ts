import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "vitest";
import { test as base } from "../testing/served";
import { connectTracker } from "../testing/tracker";
import { Countersign } from "./index";

const test = base.extend({
  async keys({ api, world, database }, use) {
    const { tracker, settings } = await connectTracker(world, database.folder);
    await world.settings({
      ...settings,
      default: "require_approval",
      rules: [{ name: "gaps", target: "tracker", operation: "test_gap", outcome: "allow", settle: true }],
    });
    await use({ agent: await api.key("app"), reviewer: await api.token() });
    tracker.close();
  },
});

test("a repeated commit or settlement returns the first receipt", async ({ api: { url }, keys }) => {
  const [agent, reviewer] = [new Countersign({ url, key: keys.agent }), new Countersign({ url, key: keys.reviewer })];
  const proposal = await agent.invoke("memory_cleanup", { memory_ids_to_delete: [1n] });
  await expect(agent.commit(proposal)).rejects.toMatchObject({ code: "not_approved" });

  await reviewer.approve(proposal);
  const [first, ...repeats] = await Promise.all([
    agent.commit(proposal),
    agent.commit(proposal.handle),
    agent.commit(proposal.id),
  ]);
  expect(first).toMatchObject({ result: { memory_ids: [1] }, receipt: { table: "countersign_receipts" } });
  expect(repeats).toEqual([first, first]);

  const routine = await agent.invoke("test_gap", {});
  expect(await agent.settle(routine, "gaps")).toEqual(await agent.settle(routine, "gaps"));
});

test("the Python client passes its own tests against this server", async ({ api, keys, receiver }) => {
  await receiver.close();
  const env = {
    COUNTERSIGN_URL: api.url,
    COUNTERSIGN_KEY: keys.agent,
    REVIEWER_TOKEN: keys.reviewer,
    CLOSED_URL: receiver.url,
  };
  const { stderr } = await promisify(execFile)("python3", ["-B", "lib/client/python/countersign_test.py"], {
    env: { ...process.env, ...env },
  });
  expect(stderr).toMatch(/Ran 6 tests.*\n\nOK\n$/);
});
