import { expect } from "vitest";
import { refund, refusal, test, workspaceOn } from "@/e2e/support/world";
import { DAY, iso } from "../core/time";
import { countProposals, listProposals } from "./list";

const idsIn = async (world, query, by = world.viewer) =>
  (await listProposals(world.store, by, query)).items.map(({ id }) => id);

test("pages are newest first, hold no payloads, and miss nothing when more arrives", async ({ world }) => {
  for (let count = 0; count < 5; count++) await world.submit(refund({}, { secret: "tok_123" }));
  const seen = [];
  let cursor;
  do {
    const page = await listProposals(world.store, world.agent, { limit: "2", cursor });
    expect(JSON.stringify(page)).not.toContain("tok_123");
    seen.push(page.items.map(({ id }) => id));
    cursor = page.next_cursor;
    await world.submit();
  } while (cursor);
  expect(seen).toEqual([[5, 4], [3, 2], [1]]);
});

test("each filter narrows the list, and a search is only words", async ({ world }) => {
  await world.submit(refund({ summary: "Größe ändern", affected_record: { id: "A-1" }, risk_class: "low" }));
  await world.approve(
    await world.submit(refund({ target_system: { name: "crm", operation: "merge" } }), await world.newAgent("other")),
  );
  const [today, tomorrow] = [0, DAY].map((offset) => iso(Date.now() + offset).slice(0, 10));
  const cases = [
    [{ status: "Approved" }, [2]],
    [{ status: "pending,approved" }, [2, 1]],
    [{ agent: "other" }, [2]],
    [{ target: "STRIPE" }, [1]],
    [{ risk: "low" }, [1]],
    [{ record: "A-1" }, [1]],
    [{ record: "\0" }, []],
    [{ q: "ÄNDERN größe" }, [1]],
    [{ q: "wrp://2" }, [2]],
    [{ q: "%" }, []],
    [{ to: today }, [2, 1]],
    [{ from: tomorrow }, []],
  ];
  for (const [query, ids] of cases) expect(await idsIn(world, query), JSON.stringify(query)).toEqual(ids);
  expect((await refusal(idsIn(world, { staus: "pending" }))).message).toContain('Did you mean "status"?');
});

test("what has expired is never listed or counted as pending", async ({ world }) => {
  await world.submit();
  world.jump(7 * DAY);
  expect([await idsIn(world, { status: "pending" }), await idsIn(world, { status: "expired" })]).toEqual([[], [1]]);
  expect(await countProposals(world.store, world.viewer)).toEqual({ pending: 0, expired: 1 });
});

test("a list holds exactly what its caller may get, under each scope, tenant and workspace", async ({ world }) => {
  await world.settings({
    rules: [{ name: "checked", target: "tests", outcome: "require_approval", approvers: ["agent:a_b"] }],
  });
  const north = await world.newAgent("north", { tenant: "north" });
  const proposals = [
    await world.submit(),
    await world.approved(),
    await world.submit(refund(), north),
    await world.approve(await world.submit(refund(), north)),
    await world.submit(refund({ target_system: { name: "tests", operation: "add" } })),
  ];
  const callers = [
    [world.viewer, [5, 4, 3, 2, 1]],
    [world.agent, [5, 2, 1]],
    [north, [4, 3]],
    [await world.newAgent("runner", { scopes: ["execute"] }), [4, 2]],
    [await world.newAgent("north-runner", { scopes: ["execute", "review"], tenant: "north" }), [4]],
    [await world.newAgent("a_b", { scopes: ["review"] }), [5]],
    [await world.newAgent("a__", { scopes: ["review"] }), []],
    [(await workspaceOn(world.store, "elsewhere")).admin, []],
  ];
  for (const [caller, ids] of callers) {
    const gets = await Promise.allSettled(proposals.map((proposal) => world.get(proposal, caller)));
    expect(await idsIn(world, {}, caller)).toEqual(ids);
    expect(gets.flatMap(({ value }) => value?.id ?? []).reverse()).toEqual(ids);
  }
});
