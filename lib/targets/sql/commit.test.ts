import { describe, expect, vi } from "vitest";
import { DAY, MINUTE } from "@/lib/core/time";
import { executeProposal, settleProposal } from "@/lib/proposals/execute";
import { recheckProposal } from "@/lib/proposals/recheck";
import { reviseProposal } from "@/lib/proposals/revise";
import { readBundle } from "@/lib/reports/bundle";
import { setSecret } from "@/lib/workspace/secrets";
import { testOn } from "../../testing/billing";
import { billingDatabase, billingSettings, ENGINES } from "../../testing/targets.js";
import { refund, refusal } from "../../testing/world";
import { prepareTarget } from "../prepare";

const POLLING = { timeout: 30_000 };
const LEDGER = {
  sources: {
    ledger: {
      kind: "sql",
      target: "billing",
      conditions: {
        others_open: "SELECT status = 'open' FROM invoices WHERE id = 5",
        is_open: "SELECT status = 'open' FROM invoices WHERE id = :record_id",
      },
    },
  },
};
const checking = (condition) => ({ state_rechecks: [{ condition, source: "ledger" }] });
const TRIGGERS = {
  sqlite: "CREATE TRIGGER t AFTER UPDATE ON invoices BEGIN UPDATE invoices SET fee = 7 WHERE id = NEW.id; END",
  mariadb: "CREATE TRIGGER t BEFORE UPDATE ON invoices FOR EACH ROW SET NEW.fee = 7",
  postgresql:
    "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.fee = 7; RETURN NEW; END'; CREATE TRIGGER t BEFORE UPDATE ON invoices FOR EACH ROW EXECUTE FUNCTION f()",
};

describe.each(ENGINES)("committing on %s", (engine) => {
  const test = testOn(engine);

  test("a person's approval runs it at once, with a receipt, and a repeat is given that receipt", async ({
    world,
    billing,
  }) => {
    billing.startExecutor();
    const proposal = await world.approve(await billing.call("waive", { ids: [1, 2] }));
    const { status, execution } = await billing.outcome(proposal);
    expect([status, await billing.fees()]).toEqual(["executed", "0 0 300 400 500"]);
    expect(await billing.rows("SELECT id, proposal, approver, hash FROM countersign_receipts")).toEqual([
      [execution.receipt.id, "1", "editor@example.com", proposal.hash],
    ]);
    expect(await refusal(billing.execute(proposal))).toMatchObject({
      code: "already_executed",
      execution: expect.stringContaining(execution.receipt.id),
    });
    expect(
      JSON.parse(await readBundle(world.store, await world.newAgent("auditor", { scopes: ["audit:read"] }), 1)),
    ).toMatchObject({
      revisions: [{ hash: proposal.hash, content: { changes: proposal.changes } }],
      decisions: [{ type: "proposal.approved" }],
      rechecks: [{ data: { rechecks: [{ condition: "record_unchanged", passed: true }] } }],
      receipts: [execution.receipt],
    });
  });

  test("twenty executes at once on two nodes make one write and one receipt", async ({ world, billing }) => {
    const nodes = [world.store, await world.openNode()];
    const { id } = await world.approve(await billing.call("credit", { amount: 5 }));
    const results = await Promise.allSettled(
      Array.from({ length: 20 }, (_none, index) => executeProposal(nodes[index % 2], billing.agent, id, {})),
    );
    expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(19).fill("already_executed"));
    expect([await billing.column("SELECT id FROM credits"), await billing.receipts()]).toEqual([["1"], ["committed"]]);
  });

  test("a row changed after approval, in any column, changes nothing; restaging reads it again", async ({
    world,
    billing,
  }) => {
    const proposal = await world.approve(await billing.call("waive", { ids: [1, 2, 3, 4] }));
    await billing.run(
      "UPDATE invoices SET fee = 150 WHERE id = 1; UPDATE invoices SET secret = 'new' WHERE id = 2; UPDATE invoices SET tenant = 'south' WHERE id = 3",
    );
    expect(await refusal(billing.execute(proposal))).toMatchObject({
      code: "stale",
      message: expect.stringContaining("3 rows have changed"),
    });
    expect([await billing.fees(), await billing.receipts()]).toEqual(["150 200 300 400 500", []]);
    expect((await world.get(proposal)).drift).toMatchObject([
      { key: { id: 1 }, base: { fee: 100 }, current: { fee: 150 }, proposed: { fee: 0 } },
      { key: { id: 2 }, base: { fee: 200 }, current: { fee: 200 } },
      { key: { id: 3 }, current: null },
    ]);
    await billing.commit(world.revise(proposal, undefined, world.editor));
    expect(await billing.fees()).toBe("0 0 300 0 500");
  });

  test("of two proposals for one row from one base, the second is stale and the first one's work stands", async ({
    billing,
  }) => {
    const [first, second] = [
      await billing.call("waive", { ids: [1], note: "first" }),
      await billing.call("waive", { ids: [1], note: "second" }),
    ];
    await billing.commit(first);
    expect((await refusal(billing.commit(second))).code).toBe("stale");
    expect(await billing.column("SELECT note FROM invoices WHERE id = 1")).toEqual(["first"]);
  });

  test("a violated constraint fails with its reason, and a trigger that changes a value is rolled back", async ({
    billing,
  }) => {
    await billing.configure({ waive: { set: { fee: { arg: "fee" } } } });
    expect(await billing.commit(billing.call("waive", { ids: [1], fee: -1 }))).toMatchObject({
      status: "failed",
      status_reason: expect.stringMatching(/constraint/i),
    });
    await billing.run(TRIGGERS[engine]);
    expect((await billing.commit(billing.call("waive", { ids: [1], fee: 1 }))).status_reason).toContain(
      "column fee read back differently",
    );
    expect([await billing.fees(), await billing.receipts()]).toEqual(["100 200 300 400 500", []]);
  });

  test("sourced re-checks run on request, inside the commit, and before an agent's claim", async ({
    world,
    billing,
  }) => {
    await billing.configure(LEDGER);
    const checkNow = ({ id }) => world.view(recheckProposal(world.store, world.editor, id, {}));
    const [committed, checked] = [
      await billing.call("waive", { ids: [1] }, checking("others_open")),
      await billing.call("waive", { ids: [2] }, checking("others_open")),
    ];
    const claimed = await world.approved(refund({ ...checking("is_open"), affected_record: { id: 5 } }));
    expect((await checkNow(checked)).rechecks).toMatchObject(
      Array(2).fill({ answered_by: "server", result: { passed: true } }),
    );

    await billing.point("file:/nowhere");
    expect(await refusal(world.claim(claimed, { rechecks: [{ condition: "is_open", passed: true }] }))).toMatchObject({
      code: "unavailable",
      status: "approved",
    });
    await billing.point(billing.url);
    await billing.run("UPDATE invoices SET status = 'disputed' WHERE id = 5");
    expect((await checkNow(checked)).status).toBe("stale");
    expect((await refusal(billing.commit(committed))).message).toContain("others_open failed");
    expect((await refusal(world.claim(claimed))).code).toBe("stale");

    await billing.run("UPDATE invoices SET status = 'disputed' WHERE id = 4");
    const misdirected = billing.call("waive", { ids: [3, 4] }, { ...checking("is_open"), affected_record: { id: 1 } });
    expect((await refusal(billing.commit(misdirected))).code).toBe("stale");
    expect((await billing.call("waive", { ids: [1] }, checking("nobody_knows"))).status).toBe("needs_revision");
    expect(await billing.fees()).toBe("100 200 300 400 500");
  });

  test("a reviewer leaves a row out, and it stays out when the rest is restaged", async ({ world, billing }) => {
    const { id, hash } = await billing.call("waive", { ids: [1, 2, 3, 4] });
    const leaveOut = (leave_out, by = world.editor) =>
      world.view(reviseProposal(world.store, by, id, { hash, leave_out }));
    for (const refused of [leaveOut([0, 1, 2, 3]), leaveOut([4]), leaveOut([0], billing.agent)].map(refusal)) {
      expect((await refused).code).toBe("invalid");
    }
    await billing.commit(world.revise(await leaveOut([2]), undefined, billing.agent));
    expect(await billing.fees()).toBe("0 0 300 0 500");
  });

  test("a rule's allow runs it only if that rule settles, and settle runs policy again", async ({ world, billing }) => {
    const allow = (name, when, settle) => ({
      name,
      target: "billing",
      operation: "waive",
      when,
      outcome: "allow",
      settle,
    });
    const waiting = await billing.call("waive", { ids: [3] });
    await billing.configure({
      rules: [
        allow("tiny", "changes.all(row, row.before.fee == 100)", true),
        allow("small", "record.id == 2"),
        allow("late", "record.id == 3", true),
      ],
    });
    billing.startExecutor();
    const [allowed, settled] = [await billing.call("waive", { ids: [2] }), await billing.call("waive", { ids: [1] })];
    expect([(await billing.outcome(settled)).status, (await billing.outcome(allowed)).status]).toEqual([
      "executed",
      "approved",
    ]);

    const settle = ({ id }, rule) => world.view(settleProposal(world.store, billing.agent, id, { rule }));
    for (const [proposal, rule] of [
      [allowed, "small"],
      [waiting, "tiny"],
    ])
      expect((await refusal(settle(proposal, rule))).code).toBe("not_approved");
    expect(await settle(waiting, "late")).toMatchObject({
      status: "executed",
      decision: { by: { type: "rule", name: "late" } },
    });
    expect(await billing.fees()).toBe("0 200 0 400 500");
  });

  test("late arguments wait for execute, and the receipt records them", async ({ world, billing }) => {
    const returns = {
      action: { value: "waived" },
      count: { rows: "count" },
      ids: { each: "id" },
      note: { column: "note" },
    };
    await billing.configure({ waive: { args: { ids: "integer[]" }, late_args: { note: "string" }, returns } });
    const proposal = await world.approve(await billing.call("waive", { ids: [1, 2] }));
    expect(proposal).toMatchObject({
      commit: "manual",
      runs_at: null,
      changes: Array(2).fill({ set_later: ["note"] }),
    });
    expect((await refusal(billing.execute(proposal))).issues[0].path).toBe("args.note");
    expect((await billing.execute(proposal, { args: { note: "found" } })).execution.result).toEqual({
      action: "waived",
      count: 2,
      ids: [1, 2],
      note: "found",
    });
    expect(await billing.column("SELECT late_args FROM countersign_receipts")).toEqual(['{"note":"found"}']);
  });

  test("a changed capability makes its proposals stale, but a reworded one does not", async ({ world, billing }) => {
    const proposal = await world.approve(await billing.call("waive", { ids: [1] }));
    await billing.configure({ waive: { description: "Reworded" } });
    expect((await world.get(proposal)).status).toBe("approved");
    await billing.configure({ waive: { set: { fee: { value: 1 } } } });
    expect((await refusal(billing.execute(proposal))).code).toBe("stale");
  });

  test("an unreachable database is retried until it returns, or until expiry", async ({ world, billing }) => {
    const expiring = { approval: { expires_at: new Date(Date.now() + DAY).toISOString() } };
    const [patient, hasty] = [
      await billing.call("waive", { ids: [1] }),
      await billing.call("waive", { ids: [2] }, expiring),
    ];
    await billing.point(engine === "sqlite" ? "file:/nowhere" : billing.url.replace("billing_", "gone_"));
    billing.startExecutor();
    for (const proposal of [patient, hasty]) await world.approve(proposal);
    await vi.waitFor(
      async () => expect((await world.get(patient)).status_reason).toContain("cannot be reached"),
      POLLING,
    );
    world.jump(DAY);
    await billing.point(billing.url);
    world.jump(MINUTE);
    expect([(await billing.outcome(patient)).status, (await billing.outcome(hasty)).status]).toEqual([
      "executed",
      "expired",
    ]);
    expect(await world.events(patient)).toEqual(["created", "approved", "deferred", "claimed", "executed"]);
  });

  test("a locked target holds up neither another target nor the inbox, and runs once it is free", async ({
    world,
    billing,
    database,
  }) => {
    const other = await billingDatabase("sqlite", database.folder);
    const { targets, capabilities } = billingSettings();
    await setSecret(world.store, world.operator, { name: "OTHER", value: other.url });
    await billing.configure({
      targets: { ...targets, other: { kind: "sql", secret: "OTHER" } },
      capabilities: { elsewhere: { ...capabilities.waive, target: "other" } },
    });
    await prepareTarget(world.store, world.operator, "other");
    const stuck = await billing.call("waive", { ids: [1] });
    await billing.lock();
    billing.startExecutor();
    await world.approve(stuck);
    await vi.waitFor(async () => expect(await world.events(stuck)).toContain("claimed"), POLLING);

    expect((await billing.outcome(await world.approve(await billing.call("elsewhere", { ids: [1] })))).status).toBe(
      "executed",
    );
    await vi.waitFor(async () => expect(await world.events(stuck)).toContain("deferred"), POLLING);
    await billing.run("COMMIT");
    expect([(await billing.outcome(stuck)).status, await billing.receipts()]).toEqual(["executed", ["committed"]]);
    await other.close();
  });

  test("what was read from one database is never written to another", async ({ world, billing, database }) => {
    const [proposal, twin] = [
      await world.approve(await billing.call("credit", { amount: 5 })),
      await billingDatabase(engine, database.folder),
    ];
    await billing.point(twin.url);
    await billing.configure();
    expect((await refusal(billing.execute(proposal, { hash: "sha256:0" }))).code).toBe("hash_mismatch");
    expect((await refusal(billing.execute(proposal))).message).toContain("another database");
    expect(await twin.column("SELECT id FROM credits")).toEqual([]);
    await twin.close();
  });

  test("a conflict fails, even where the table would replace the other row", async ({ billing }) => {
    await billing.run(
      `CREATE TABLE codes (id integer PRIMARY KEY, code varchar(9) UNIQUE ${engine === "sqlite" ? "ON CONFLICT REPLACE" : ""}); INSERT INTO codes VALUES (1, 'a'), (2, 'b')`,
    );
    await billing.configure({
      capabilities: {
        recode: {
          target: "billing",
          table: "codes",
          operation: "update",
          where: { id: { value: 2 } },
          set: { code: { value: "a" } },
        },
      },
    });
    expect((await billing.commit(billing.call("recode", {}))).status).toBe("failed");
    expect(await billing.column("SELECT code FROM codes ORDER BY id")).toEqual(["a", "b"]);
  });

  test("a row bound to the principal is not revealed once it is someone else's", async ({ world, billing }) => {
    await billing.run("UPDATE invoices SET secret = 'al@example.com'");
    await billing.configure({ waive: { where: { id: { arg: "ids" }, secret: { binding: "principal" } } } });
    const { id } = await billing.call("waive", { ids: [1] });
    await billing.run("UPDATE invoices SET secret = 'other', fee = 1");
    expect((await world.view(recheckProposal(world.store, billing.agent, id, {}))).drift).toMatchObject([
      { current: null },
    ]);
  });
});
