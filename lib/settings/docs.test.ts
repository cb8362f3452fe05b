import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { test } from "../testing/world";

const page = readFileSync(new URL("../../docs/policy.md", import.meta.url), "utf8");
const examples = [...page.matchAll(/^### (.+)\n\n```yaml\n([^`]+)```\n\n\|.+\n\|.+\n((?:\|.+\n)+)/gm)].map((match) =>
  match.slice(1),
);

test("every document in the policy manual is a worked example", () => {
  expect(examples.length).toBeGreaterThan(0);
  expect(examples).toHaveLength(page.match(/```yaml/g).length);
});

test.for(examples)(
  "the manual's example “%s” gives the outcomes in its table",
  async ([, settings, table], { world }) => {
    await world.settings(settings);
    for (const row of table.trim().split("\n")) {
      const [name, operation, envelope, outcome, approvals] = row.slice(2).split(" | ");
      const proposal = await world.submit(
        `{"target_system": ${JSON.stringify({ name, operation })}, ${envelope.slice(2, -1)}`,
      );
      expect([proposal.policy_decision.status, proposal.approvals.required], row).toEqual([outcome, Number(approvals)]);
    }
  },
);

test("the settings in the manual of database targets are accepted", async ({ world }) => {
  const [, settings] = readFileSync(new URL("../../docs/databases.md", import.meta.url), "utf8").match(
    /```yaml\n([^`]+)```/,
  );
  expect(await world.settings(settings)).toMatchObject({
    version: 1,
    warnings: [expect.stringContaining("BILLING_URL is not set")],
  });
});
