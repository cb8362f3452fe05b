// What every kind of target must do, through the real API. Each kind's contract.fixture.ts says how to set it up.

import { afterAll, beforeAll, describe, expect } from "vitest";
import { DAY } from "../core/time";
import { readCard } from "../inbox/card";
import { client } from "../testing/client.js";
import { counterKind } from "../testing/counter/kind";
import { test as base } from "../testing/served";
import { refusal } from "../testing/world";
import { currentSnapshot } from "../workspace/snapshot";
import { findTarget } from "./find";
import { TARGET_KINDS } from "./registry";

const KINDS = { ...TARGET_KINDS, counter: counterKind };

// The one line that a kind takes. A real one has it in registry.ts.
beforeAll(() => void Object.assign(TARGET_KINDS, { counter: counterKind }));
afterAll(() => void delete TARGET_KINDS.counter);

const FIXTURES = Object.fromEntries(
  Object.entries(
    import.meta.glob(["./*/contract.fixture.ts", "../testing/*/contract.fixture.ts"], {
      eager: true,
      import: "default",
    }),
  ).map(([path, setUp]) => [path.split("/").at(-2), setUp]),
);

base("every kind has a fixture", () => {
  expect(Object.keys(FIXTURES).sort()).toEqual(Object.keys(KINDS).sort());
});

describe.each(Object.entries(KINDS))("a target of kind %s", (kind, { traits, settings, capabilities }) => {
  const test = base.extend({
    async target({ world, database, receiver, background, api, onTestFinished }, use) {
      const target = await FIXTURES[kind]({ world, database, receiver, onTestFinished });
      await world.settings(target.settings);
      await target.prepare?.();
      const agent = client(api.url, await api.key("worker", { scopes: ["propose", "files:propose"] }));
      const editor = client(api.url, await api.token());
      const proposal = await agent.propose(target.envelope);
      const post = async ({ id }, call, body = {}, by = editor) =>
        (await by.post(`/proposals/${id}/${call}`, body)).body;
      const decide = (one, verdict) => post(one, "decisions", { verdict, hash: one.hash });
      const outcome = async ({ id }) => (await agent.get(`/proposals/${id}?wait=30`)).body;
      await use({ ...target, agent, editor, proposal, post, decide, outcome, start: background });
    },
  });

  test("has the abilities that its traits claim, and no others", async ({ world, target }) => {
    const snapshot = await currentSnapshot(world.store, world.operator.workspaceId);
    const opened = findTarget(world.store, snapshot, target.proposal.target);
    expect({
      reads: Boolean(opened.stage && opened.recheck),
      canUndo: Boolean(opened.invert),
      canLeaveOut: Boolean(opened.leaveOut && opened.leftOut && opened.putBack),
      answersQueries: Boolean(opened.answer),
    }).toEqual({
      reads: traits.reads !== null,
      canUndo: traits.canUndo,
      canLeaveOut: traits.canLeaveOut,
      answersQueries: traits.answersQueries,
    });
    // Removing its capability is how a person takes over from a receipt that can never be read.
    expect(!traits.keepsReceipts || capabilities !== null).toBe(true);
    expect(target.proposal).toMatchObject({ target_kind: kind, changes_source: traits.reads ? "target" : "agent" });
    expect(JSON.parse(await readCard(world.store, world.editor, target.proposal.id)).traits).toEqual(traits);
  });

  test("changes nothing when it is proposed, checked, asked to run or rejected", async ({ target }) => {
    const { proposal, post, agent } = target;
    target.start();
    expect((await post(proposal, "rechecks")).status).toBe("pending");
    expect((await post(proposal, "execute", {}, agent)).code).toBe("not_approved");
    expect((await target.decide(proposal, "reject")).status).toBe("rejected");
    expect(await target.timesApplied()).toBe(0);
  });

  test("runs once, however many nodes and callers try, and shows no secret", async ({ world, target }) => {
    const { proposal, post, agent } = target;
    await target.decide(proposal, "approve");
    expect((await post(proposal, "claim", { claim_id: "c", hash: proposal.hash }, agent)).code).toBe("wrong_executor");
    target.start(await world.openNode());
    target.start();
    await Promise.all([1, 2, 3].map(() => post(proposal, "execute", {}, agent)));
    expect((await target.outcome(proposal)).status).toBe("executed");
    expect((await post(proposal, "execute", {}, agent)).code).toBe("already_executed");
    expect(await target.timesApplied()).toBe(1);
    expect((await agent.get(`/proposals/${proposal.id}/bundle`)).text).not.toContain(target.secret ?? "cs_key_");
  });

  test("does not run once its approval has expired", async ({ world, target }) => {
    await target.decide(target.proposal, "approve");
    world.jump(8 * DAY);
    expect((await target.post(target.proposal, "execute")).code).toBe("expired");
    expect(await target.timesApplied()).toBe(0);
  });

  test("goes stale when what it read has changed, if it reads", async ({ target }) => {
    await target.decide(target.proposal, "approve");
    await target.interfere?.();
    target.start();
    const ended = [(await target.outcome(target.proposal)).status, await target.timesApplied()];
    expect(ended).toEqual(traits.reads ? ["stale", 0] : ["executed", 1]);
  });

  test("is not disturbed by a new rule, and goes stale when its own settings change", async ({ world, target }) => {
    await world.settings({ ...target.settings, rules: [{ name: "other", target: "other", outcome: "deny" }] });
    expect((await world.get(target.proposal)).status).toBe("pending");
    expect(Boolean(target.retargeted) || settings === null).toBe(true);
    await world.settings(target.retargeted ?? target.settings);
    expect((await world.get(target.proposal)).status).toBe(target.retargeted ? "stale" : "pending");
  });

  test("can be undone exactly if its traits say so", async ({ target }) => {
    target.start();
    const { execution } = await target.outcome(await target.decide(target.proposal, "approve"));
    expect(execution.can_undo).toBe(traits.canUndo);
    const undo = await target.post(target.proposal, "undo");
    const ended = undo.code ?? (await target.outcome(await target.decide(undo, "approve"))).status;
    expect([ended, await target.timesApplied()]).toEqual(traits.canUndo ? ["executed", 0] : ["wrong_executor", 1]);
  });
});

base(
  "a kind's capabilities are checked by its own schema, and offered over the API and MCP",
  async ({ world, api }) => {
    const { settings } = FIXTURES.counter();
    const score = settings.capabilities.score;
    const refused = (fields) =>
      refusal(world.settings({ ...settings, capabilities: { score: { ...score, ...fields } } }));
    expect((await refused({ table: "scores" })).issues).toMatchObject([{ path: "capabilities.score.table" }]);
    expect((await refused({ args: {} })).message).toContain("Needs amount");

    await world.settings(settings);
    const key = await api.key("player");
    expect((await client(api.url, key).get("/capabilities")).body.items).toMatchObject([
      { name: "score", counter: "home" },
    ]);
    const mcp = await api.mcp(key);
    expect((await mcp.call("score", { amount: "many" })).code).toBe("invalid");
    expect((await mcp.call("score", { amount: 3 })).changes).toMatchObject([{ before: 0, after: 3 }]);
  },
);
