import fc from "fast-check";
import { expect } from "vitest";
import { DAY, HOUR, iso, MINUTE } from "../core/time";
import { refund, refusal, test, workspaceOn } from "../testing/world";
import { catchUpDue } from "../writer/catch-up";
import { bucketsIn } from "./buckets";
import { listProposals } from "./list";
import { overviewFor } from "./overview";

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
  expect(await world.counts()).toEqual({ expired: 1 });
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

test("every view, sort and filter pages through exactly what sorting all proposals gives", async ({ world }) => {
  const agents = [world.agent, await world.newAgent("second"), await world.newAgent("north", { tenant: "north" })];
  const [risks, priorities] = [
    ["low", "review", "sensitive"],
    ["low", undefined, "P1", "urgent"],
  ];
  const all = [];
  for (const [index, [agent, risk, priority, hours, verdict]] of fc
    .sample(fc.tuple(fc.nat(2), fc.nat(2), fc.nat(3), fc.nat(5), fc.constantFrom(null, null, "approve", "reject")), {
      seed: 7,
      numRuns: 90,
    })
    .entries()) {
    const approval = { expires_at: iso(Math.floor(Date.now() / HOUR + 2 + hours) * HOUR) };
    const proposal = await world.submit(
      refund({ idempotency_key: index, risk_class: risks[risk], priority: priorities[priority], approval }),
      agents[agent],
    );
    all.push({ ...(verdict ? await world.decide(proposal, verdict) : proposal), riskRank: risk, priority });
  }

  world.jump(5 * MINUTE);
  await catchUpDue(world.store, world.operator.workspaceId);

  const byExpiry = (a, b) => a.expires_at.localeCompare(b.expires_at) || a.id - b.id;
  const sorts = {
    newest: (a, b) => b.id - a.id,
    oldest: (a, b) => a.id - b.id,
    expiry: byExpiry,
    risk: (a, b) => b.riskRank - a.riskRank || byExpiry(a, b),
    priority: (a, b) => b.priority - a.priority || byExpiry(a, b),
  };
  const [from, to] = [all[20].created_at, all[70].created_at];
  for (const [query, isIn, by = world.editor] of [
    [{}, () => true],
    [{ view: "waiting" }, ({ status }) => status === "pending"],
    [{ view: "attention" }, ({ status }) => status === "approved"],
    [{ view: "open", risk: "low" }, ({ status, risk }) => status !== "rejected" && risk === "low"],
    [{ agent: "second" }, ({ agent }) => agent === "second"],
    [{ from, to }, ({ created_at: at }) => at >= from && at <= to],
    [{}, ({ tenant }) => tenant === "north", agents[2]],
  ]) {
    for (const [sort, compare] of Object.entries(sorts)) {
      const seen = [];
      for (let cursor = ""; cursor !== null; ) {
        const page = await listProposals(world.store, by, { ...query, sort, cursor, limit: 7 });
        seen.push(...page.items.map(({ id }) => id));
        cursor = page.next_cursor;
      }
      expect(seen, JSON.stringify([query, sort])).toEqual(
        all
          .filter(isIn)
          .sort(compare)
          .map(({ id }) => id),
      );
    }
  }
});

test("a proposal waits for those whose approval it still needs, and the counts agree", async ({ world }) => {
  const rule = { name: "two", outcome: "escalate", approvers: ["finance"], approvals: 2, independent: true };
  await world.settings({ groups: { finance: ["editor@example.com", "colleague@example.com"] }, rules: [rule] });
  await world.approve(await world.submit());
  await world.submit(refund(), await world.newAgent("assistant", { principal: "Colleague@example.com" }));

  for (const [person, ids] of [
    [world.editor, [2]],
    [world.colleague, [1]],
    [world.admin, []],
    [world.viewer, []],
  ]) {
    expect(await idsIn(world, { view: "waiting" }, person)).toEqual(ids);
    expect((await overviewFor(world.store, person)).views).toEqual({
      waiting: ids.length,
      open: 2,
      attention: 0,
      history: 2,
    });
  }
});

test("search finds titles, records, rows, evidence and the action's values, in its own workspace", async ({
  world,
}) => {
  const first = await world.submit(
    refund({
      summary: "注文を返金する",
      reason: "The Café overcharged.",
      action: { to: { email: "lee@example.com" }, price: 90.19 },
      affected_record: { type: "charge", id: "ch_88-X", name: "Zoë's plan" },
      source_evidence: [{ type: "ticket", id: 20771, summary: 'Said "NEAR OR not" twice' }],
      changes: [{ kind: "row", table: "invoices", key: { id: 3004 }, before: { a: 1 }, after: { a: 2 } }],
    }),
  );
  await (await workspaceOn(world.store, "elsewhere")).submit(refund({ summary: "Foreign" }));
  for (const q of ["返金", "CH_88-x", "zoë", "20771", "3004", '"near OR', "said twi", "#1", "ticket & (twice*"]) {
    expect(await idsIn(world, { q }), q).toEqual([1]);
  }
  for (const q of ["overcharged", "cafe", "CAFÉ", "lee@example.com", "90.19"]) {
    expect(await idsIn(world, { q }), q).toEqual([1]);
  }
  for (const q of ["19.90", "foreign", "#2", "twice never"]) expect(await idsIn(world, { q }), q).toEqual([]);
  expect([
    await idsIn(world, { q: "twice", status: "approved" }),
    await idsIn(world, { q: "twice" }, await world.newAgent("other")),
  ]).toEqual([[], []]);

  await world.revise(first, refund({ summary: "Renamed" }));
  expect([await idsIn(world, { q: "twice" }), await idsIn(world, { q: "renamed" })]).toEqual([[], [1]]);
});

test("search finds the last of 10,000 row keys", async ({ world }) => {
  const row = (_none, index) => ({
    kind: "row",
    table: "t",
    key: { id: `inv${100_000 + index}` },
    before: { a: 1 },
    after: null,
  });
  await world.submit(refund({ changes: Array.from({ length: 10_000 }, row) }));
  expect(await idsIn(world, { q: "inv109999" })).toEqual([1]);
});

test("an approval needs attention only once nobody has acted on it for five minutes", async ({ world }) => {
  await world.approved();
  world.jump(4 * MINUTE);
  expect(await idsIn(world, { view: "attention" })).toEqual([]);
  world.jump(MINUTE);
  expect(await idsIn(world, { view: "attention" })).toEqual([1]);
});

test("a quorum that is lowered to the approvals given waits for someone to confirm it", async ({ world }) => {
  const needing = (approvals) => ({
    rules: [
      { name: "pair", outcome: "require_approval", approvers: ["editor@example.com", "admin@example.com"], approvals },
    ],
  });
  await world.settings(needing(2));
  const proposal = await world.approve(await world.submit());
  await world.settings(needing(1));
  expect((await world.get(proposal)).status).toBe("pending");
  for (const by of [world.editor, world.admin]) expect(await idsIn(world, { view: "waiting" }, by)).toEqual([1]);
  expect((await world.approve(proposal)).status).toBe("approved");
});

test("text that grows when it is normalised does not stop the index", async ({ world }) => {
  const words = Array.from({ length: 12_000 }, (_none, index) => `${index}${"\ufdf2".repeat(11)}`);
  await world.submit(refund({ summary: words.join(" ") }));
  await world.submit(refund({ summary: "Later", idempotency_key: "later" }));
  expect(await idsIn(world, { q: "later" })).toEqual([2]);
});

test("a caller with no tenant names one to find its keys, and a tenant's key names only its own", async ({ world }) => {
  const north = await world.newAgent("north", { tenant: "north" });
  for (const agent of [world.agent, north]) await world.submit(refund({ idempotency_key: "k" }), agent);
  expect([
    await idsIn(world, { idempotency_key: "k" }),
    await idsIn(world, { idempotency_key: "k", tenant: "north" }),
    await idsIn(world, { tenant: "north" }),
    await idsIn(world, { tenant: "north" }, world.agent),
  ]).toEqual([[1], [2], [2], []]);
  expect((await refusal(idsIn(world, { tenant: "south" }, north))).code).toBe("invalid");
});

test("the index answers alike however many proposals it is told to expect", async ({ world }) => {
  const north = await world.newAgent("north", { tenant: "north" });
  for (const [key, summary] of ["Common", "Common rare", "Other", "Common", "Common", "Common"].entries()) {
    await world.submit(refund({ idempotency_key: key, summary }), key === 3 ? world.agent : north);
  }
  expect(await idsIn(world, { q: "common" })).toEqual([6, 5, 4, 2, 1]);

  const { workspaceId } = north;
  const buckets = (await bucketsIn(world.store, workspaceId)).map(({ key }) => key);
  const query = { workspaceId, buckets, isPrefix: true, columns: { tenant: "north" }, ids: { above: 0, below: 6 } };
  for (const total of [6, 1_000_000]) {
    const find = (word) => world.store.search.find({ ...query, total, words: [word], limit: 2 });
    expect([await find("comm"), await find("rare")]).toEqual([[{ id: 5 }, { id: 2 }], [{ id: 2 }]]);
  }
});
