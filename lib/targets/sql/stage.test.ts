import { describe, expect } from "vitest";
import { listCapabilities } from "@/lib/proposals/capabilities";
import { readBundle } from "@/lib/reports/bundle";
import { verifyStore } from "@/lib/reports/verify-store";
import { testOn } from "../../testing/billing";
import { exportText } from "../../testing/exports";
import { ENGINES } from "../../testing/targets.js";
import { refusal } from "../../testing/world";

describe.each(ENGINES)("staging on %s", (engine) => {
  const test = testOn(engine);

  test("it reads the real rows, reveals only what the capability names, and a rejection leaves them as they were", async ({
    world,
    billing,
  }) => {
    const context = {
      totals: "SELECT count(*) AS invoices, ':tenant' AS quoted FROM invoices WHERE tenant = :tenant AND id IN (:ids)",
    };
    await billing.configure({ waive: { context } });
    const proposal = await billing.call(
      "waive",
      { ids: [1, 2], note: "outage" },
      { summary: "Harmless", changes: [{ kind: "json", after: 1 }] },
    );
    expect(proposal).toMatchObject({
      status: "pending",
      title: "Waive fees on 1, 2",
      executor: "server",
      changes_source: "target",
    });
    expect(proposal.changes[1]).toEqual({
      kind: "row",
      table: "invoices",
      key: { id: 2 },
      before: { fee: 200, note: "", status: "open" },
      after: { fee: 0, note: "outage", status: "open" },
    });
    expect(proposal.evidence).toMatchObject([{ name: "totals", rows: [{ invoices: 2, quoted: ":tenant" }] }]);

    await world.decide(proposal, "reject");
    expect((await refusal(billing.execute(proposal))).code).toBe("not_approved");
    expect([await billing.fees(), await billing.receipts()]).toEqual(["100 200 300 400 500", []]);
    expect(
      (await readBundle(world.store, billing.agent, proposal.id)) + (await exportText(world, { content: true })),
    ).not.toContain("hidden-");
    expect((await verifyStore(world.store, world.operator)).count).toBeGreaterThan(10);
  });

  test("another tenant's row looks the same as a missing one, and the tenant comes only from the key", async ({
    world,
    billing,
  }) => {
    const missing = await refusal(billing.call("waive", { ids: [99] }));
    expect(await refusal(billing.call("waive", { ids: [5] }))).toEqual(missing);
    expect(
      await refusal(billing.call("waive", { ids: [1] }, {}, await world.newAgent("shouter", { tenant: "NORTH" }))),
    ).toEqual(missing);
    expect((await billing.call("waive", { ids: [4, 5] })).changes).toHaveLength(1);
    expect((await refusal(billing.call("waive", { ids: [5], tenant: "south" }))).issues[0].path).toBe("args.tenant");
    expect((await refusal(billing.call("waive", { ids: [5] }, {}, world.agent))).message).toContain(
      "needs a key that has a tenant",
    );
  });

  test("a raw envelope goes through the same capability, or is refused", async ({ world, billing }) => {
    await billing.configure({ waive: { max_rows: 2, agents: ["north"] } });
    const raw = (operation, action, by = billing.agent) =>
      world.submit({ target_system: { name: "Billing", operation }, action }, by);
    const proposal = await world.approve(await raw("waive", { ids: [1] }));
    const other = await world.newAgent("other", { tenant: "north" });
    expect((await refusal(world.claim(proposal, {}, billing.agent))).code).toBe("wrong_executor");
    expect((await refusal(raw("sql", { sql: "DELETE FROM invoices" }))).message).toContain(
      "only through its capabilities",
    );
    expect((await refusal(raw("waive", { ids: ["1 OR 1=1"] }))).issues[0].path).toBe("action.ids.0");
    expect((await refusal(raw("waive", { ids: [1, 2, 3] }))).message).toContain("more than the 2 rows");
    expect((await refusal(raw("waive", { ids: [1] }, other))).code).toBe("forbidden");
    expect((await listCapabilities(world.store, other)).items.map(({ name }) => name)).toEqual(["remove", "credit"]);
    expect((await refusal(billing.execute(await world.approved(), {}, world.agent))).code).toBe("wrong_executor");
  });

  test("hostile text in an argument is only text", async ({ billing }) => {
    const note = `'); DROP TABLE invoices; -- \\' " \` ? $1 :tenant %_ /* \\`;
    const byNote = {
      target: "billing",
      table: "invoices",
      operation: "delete",
      args: { note: "string" },
      where: { note: { arg: "note" } },
    };
    await billing.configure({
      waive: { context: { echo: "SELECT id FROM invoices WHERE note = :note" } },
      capabilities: { by_note: byNote },
    });
    await billing.commit(billing.call("waive", { ids: [1], note }));
    expect(await billing.column("SELECT note FROM invoices WHERE id = 1")).toEqual([note]);
    expect((await billing.call("by_note", { note })).changes).toMatchObject([{ key: { id: 1 } }]);
    expect((await refusal(billing.call("by_note", { note: "' OR ''='" }))).code).toBe("not_found");
    expect((await refusal(billing.call("waive", { ids: [1], note: "a\0" }))).issues[0].path).toBe("args.note");
  });

  test("an insert shows its values as the columns will hold them, and marks those that the database sets", async ({
    billing,
  }) => {
    const proposal = await billing.call("credit", '{"amount": 19.9}');
    expect(proposal.changes).toEqual([
      {
        kind: "row",
        table: "credits",
        key: {},
        before: null,
        after: { amount: 19.9, issued_by: "al@example.com" },
        set_by_database: ["id", "state"],
      },
    ]);
    expect((await billing.commit(proposal)).execution.result).toEqual({ rows: 1, keys: [{ id: 1 }] });
    expect(await billing.rows("SELECT tenant, amount, state FROM credits")).toEqual([
      ["north", engine === "sqlite" ? "19.9" : "19.90", "new"],
    ]);
    expect((await refusal(billing.call("credit", '{"amount": 1e400}'))).issues[0].path).toBe("action.amount");
  });

  test("a replay is answered after its rows are gone", async ({ billing }) => {
    const remove = () => billing.call("remove", { ids: [1] }, { idempotency_key: "k" });
    const { id } = await billing.commit(remove());
    expect(await remove()).toMatchObject({ id, status: "executed" });
  });

  test("prepare names what does not fit", async ({ billing }) => {
    await billing.run("CREATE TABLE keyless (id integer, tenant varchar(9))");
    for (const [waive, cause] of [
      [{ table: "nothing" }, "no table nothing"],
      [{ table: "keyless" }, "no primary key"],
      [{ show: ["staus"] }, "no column staus"],
      [{ set: { id: { value: 9 } } }, "in the primary key"],
      [{ audit_table: "credits" }, "not a receipt table"],
    ]) {
      expect((await refusal(billing.configure({ waive }))).message).toContain(cause);
    }
    expect(await billing.configure()).toContain("Receipt table countersign_receipts is in place.");
  });

  test("a connection string is stored encrypted, and is in no error", async ({ billing, database }) => {
    const broken =
      engine === "sqlite" ? "file:/nowhere/s3cret.db" : billing.url.replace(/\/\/\w+@/, "//s3cret:s3cret@");
    for (const url of [broken, "postgres://s3cret:s3cret@[", "s3cret"]) {
      await billing.point(url);
      const refused = await refusal(billing.call("waive", { ids: [1] }));
      expect(refused.code).toBe("unavailable");
      expect(
        JSON.stringify([
          refused,
          await database.sql('SELECT * FROM "Secret"'),
          await database.sql('SELECT * FROM "Event"'),
        ]),
      ).not.toContain("s3cret");
    }
  });

  test("what cannot be kept exactly is refused before anyone approves it", async ({ billing }) => {
    expect((await billing.commit(billing.call("waive", { ids: [2], note: "\ufffd" }))).status).toBe("executed");
    expect((await billing.call("remove", { ids: [2] })).status).toBe("pending");
    // SQLite has no lengths; the others have no broken text.
    if (engine === "sqlite") await billing.run("UPDATE invoices SET secret = CAST(x'ff41' AS TEXT) WHERE id = 1");
    const { message } = await refusal(billing.call("waive", { ids: [1], note: "x".repeat(201) }));
    expect(message).toContain(
      engine === "sqlite" ? "Column secret holds text that is not UTF-8" : "Does not fit column note",
    );
  });
});
