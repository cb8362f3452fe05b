import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { planSchema } from "../core/envelope/plan";
import { DAY } from "../core/time";
import { otherFieldsOf, planAsMarkdown } from "../core/view/plan";
import { refusal, test } from "../testing/world";
import { submitPlan } from "./plans";
import { resolveProposal } from "./resolve";

const PLAN = JSON.parse(readFileSync("examples/envelopes/plan.json", "utf8"));
const submit = (world, plan) => world.view(submitPlan(world.store, world.agent, plan));

test("an approved plan does not expire, and a person marks it done", async ({ world }) => {
  const [plan, other] = [await submit(world, PLAN), await submit(world, { ...PLAN, risks: [] })];
  expect(other).toMatchObject({ follows: null });
  const done = (by, { id } = plan) =>
    world.view(resolveProposal(world.store, by, id, { outcome: "succeeded", reason: "Merged." }));
  expect(await refusal(done(world.editor))).toMatchObject({ code: "already_decided" });

  await world.approve(plan);
  world.jump(400 * DAY);
  await world.settings({ rules: [] });
  expect([await world.get(plan), await world.get(other)]).toMatchObject([
    { status: "approved", expires_at: null },
    { status: "expired" },
  ]);
  expect(await refusal(done(world.agent))).toMatchObject({ code: "forbidden" });
  expect([await done(world.editor), await done(world.editor)]).toMatchObject([
    { status: "executed" },
    { status: "executed" },
  ]);
});

test("a plan of the wrong shape is refused by field", async ({ world }) => {
  const { issues } = await refusal(() =>
    submit(world, { summary: "A", affectedFiles: [{ path: "a", action: "move" }] }),
  );
  expect(issues).toMatchObject([{ path: "affectedFiles.0.action" }]);
  expect(
    await refusal(world.submit({ target_system: { name: "plan", operation: "review" }, action: {} })),
  ).toMatchObject({ code: "invalid" });
});

test("its Markdown keeps an agent's text as text, and drops no field", () => {
  const sent = {
    summary: "![x](http://example.com) <b>",
    changes: [{ currentCode: "```\nrm", proposedChange: "a\nb", owner: "al" }],
  };
  expect(planAsMarkdown(planSchema.parse(sent), otherFieldsOf(sent))).toBe(
    '# !\\[x\\](http://example.com) \\<b\\>\n\n## Changes\n\n### Change\n\n````\n```\nrm\n````\n\nProposed:\n\n```\na\nb\n```\n\n## Other fields\n\n```\n{\n  "changes.0.owner": "al"\n}\n```\n',
  );
});

test("a revised plan takes its new summary as its title", async ({ world }) => {
  const plan = await submit(world, PLAN);
  const revised = await world.revise(plan, { ...plan.envelope, plan: { ...PLAN, summary: "Another way" } });
  expect([plan.title, revised.title]).toEqual([PLAN.summary, "Another way"]);
});
