import { expect, vi } from "vitest";
import { parseEnvelope } from "../core/envelope/revision";
import { parseJson } from "../core/json/parse";
import { loadRevision } from "../store/revisions";
import { POLLING } from "../testing/connected";
import { test as base } from "../testing/served";
import { Countersign, gate, LosslessNumber, NoEffectError } from "./index";

const test = base.extend({
  async tool({ api, world }, use) {
    const client = new Countersign({ url: `${api.url}/api/v1/`, key: `${await api.key("tool")}\n`, retries: 2 });
    const runs = [];
    await use({
      client,
      runs,
      gated: (options = {}, run = () => "done") =>
        gate(
          { client, target: "stripe", operation: "refund", ...options },
          (action) => runs.push(action) && run(action),
        ),
      arrived: (id = 1) => vi.waitFor(() => world.get({ id }), POLLING),
    });
  },
});

test("the function runs once, with the edited action in the types that it was sent in", async ({ world, tool }) => {
  const refund = tool.gated({ key: () => "order-7" }, ({ id }) => ({ id }));
  const action = { id: 9007199254740993n, small: 1n, price: new LosslessNumber("19.90"), rate: 0.5, on: new Date(0) };
  const calls = [refund(action), refund(action)];

  const proposal = await tool.arrived();
  expect(tool.runs).toEqual([]);
  const sent = parseEnvelope((await loadRevision(world.store, { workspaceId: 1, proposalId: 1, number: 1 })).envelope);
  expect(sent.text).toContain('"id":9007199254740993,"small":1,"price":19.90');
  await world.approve(await world.revise(proposal, parseJson(sent.text.replace("0.5", "0.250")), world.editor));

  expect([...(await Promise.all(calls)), await refund(action)]).toEqual(Array(3).fill({ id: 9007199254740993n }));
  expect(tool.runs).toEqual([{ ...action, rate: 0.25 }]);
});

test("a rejection, a request for changes and a failed re-check come back as text, and nothing runs", async ({
  world,
  tool,
}) => {
  const refund = tool.gated({ rechecks: { is_unpaid: () => false } });
  for (const [index, [verdict, said]] of [
    ["reject", "was rejected by a reviewer. Do not try the same again. Reason: Too much."],
    ["request_changes", "needs changes. Make them and call again. Reason: Too much."],
    ["approve", "is stale. Check the facts before you ask again. Reason: The re-check is_unpaid failed."],
  ].entries()) {
    const call = refund({ cents: 100 });
    await world.decide(await tool.arrived(index + 1), verdict, world.editor, "Too much.");
    expect(await call).toBe(`Not done: proposal #${index + 1} ${said}`);
  }
  expect(tool.runs).toEqual([]);
});

test("a call with the key of one that was sent back is its next revision, but never another operation", async ({
  world,
  tool,
}) => {
  const refund = tool.gated({ key: () => "order-7" });
  const first = refund({ cents: 100 });
  await world.decide(await tool.arrived(), "request_changes");
  expect(await first).toContain("needs changes");

  const second = refund({ cents: 50 });
  await vi.waitFor(async () => expect(await world.get({ id: 1 })).toMatchObject({ revision: 2 }), POLLING);
  const revised = await world.get({ id: 1 });
  await world.approve(
    await world.revise(
      revised,
      { ...revised.envelope, target_system: { name: "stripe", operation: "void" } },
      world.editor,
    ),
  );
  expect([await second, tool.runs]).toEqual([expect.stringContaining("another operation"), []]);
});

test("with every first answer lost, there is still one proposal and one run", async ({ api, world, tool }) => {
  await world.settings({ rules: [{ name: "all", target: "stripe", operation: "refund", outcome: "allow" }] });
  const seen = new Set();
  api.meddle = ({ url }, response) => {
    if (!seen.has(url)) response.end = () => response.destroy();
    seen.add(url);
  };
  expect(await tool.gated()({ cents: 1 })).toBe("done");
  expect([seen.size, tool.runs.length]).toEqual([3, 1]);
  expect(await world.counts()).toEqual({ executed: 1 });
});

test("an error leaves the outcome unknown unless it says otherwise, and an odd result loses no success", async ({
  world,
  tool,
}) => {
  await world.settings({ rules: [{ name: "all", target: "stripe", operation: "refund", outcome: "allow" }] });
  for (const error of [new Error("Timed out"), new NoEffectError("Declined")]) {
    await expect(tool.gated({}, () => Promise.reject(error))({})).rejects.toBe(error);
  }
  expect(await tool.gated({}, () => Number.NaN)({})).toBeNaN();
  expect((await tool.client.list()).items.map(({ status }) => status)).toEqual(["executed", "failed", "unknown"]);
});

test("nothing runs without the server, after an abort, or with a re-check that nobody answers", async ({
  world,
  tool,
  receiver,
}) => {
  const impostor = new Countersign({ url: receiver.url, key: "k", retries: 1 });
  await expect(tool.gated({ client: impostor })({})).rejects.toMatchObject({ code: "unreachable" });
  await receiver.close();
  await expect(tool.gated({ client: impostor })({})).rejects.toMatchObject({ code: "unreachable" });
  await expect(tool.gated()({ cents: Number.NaN })).rejects.toThrow("cents is NaN");

  const unanswered = tool.gated({ describe: () => ({ state_rechecks: [{ condition: "constructor" }] }) })({});
  await world.approve(await tool.arrived());
  await expect(unanswered).rejects.toThrow("Missing: constructor");

  const stop = new AbortController();
  const call = tool.gated({ signal: () => stop.signal })({});
  await tool.arrived(2);
  await tool.client.get(2);
  stop.abort();
  await expect(call).rejects.toMatchObject({ name: "AbortError" });
  expect(await world.get({ id: 2 })).toMatchObject({ status: "withdrawn" });
  expect(tool.runs).toEqual([]);
});
