import { describe, expect } from "vitest";
import { reviseProposal } from "../../proposals/revise";
import { shopOn } from "../../testing/shop";
import { ENGINES } from "../../testing/targets.js";
import { refusal } from "../../testing/world";

describe.each(ENGINES)("steps, amounts and rows on %s", (engine) => {
  const test = shopOn(engine);

  test.for([
    ["refund", { id: 1, amount: 19.9 }],
    ["charge", { id: 1, amount: 0.2 }],
    ["reprice", { category: "tea", factor: 2 }],
    ["cancel", { ids: [1, 2] }],
  ])("%s is committed, undone and redone, and whole tables agree", async ([name, args], { shop }) => {
    const before = await shop.everything();
    const done = await shop.commit(shop.call(name, args));
    const after = await shop.everything();
    expect(after).not.toEqual(before);
    const undone = await shop.commit(shop.undo(done));
    expect(await shop.everything()).toEqual(before);
    await shop.commit(shop.undo(undone));
    expect(await shop.everything()).toEqual(after);
  });

  test("a step uses the key that an earlier one made, and the rows go together or not at all", async ({
    world,
    shop,
  }) => {
    const proposal = await shop.call("refund", { id: 1, amount: 10 });
    expect(proposal.changes).toMatchObject([
      { table: "refunds", after: { order_id: 1, amount: 10 } },
      {
        table: "orders",
        amounts: { refunded: expect.stringMatching(/^\+10(\.00)?$/) },
        set_by_database: ["last_refund_id"],
      },
    ]);
    const { id, hash } = proposal;
    expect((await refusal(reviseProposal(world.store, world.editor, id, { hash, leave_out: [1] }))).message).toContain(
      "leaves no row",
    );
    await shop.commit(proposal);
    expect(await shop.column("SELECT r.order_id FROM orders o JOIN refunds r ON r.id = o.last_refund_id")).toEqual([
      "1",
    ]);
  });

  test("a step that fails takes the earlier ones with it", async ({ world, shop }) => {
    await shop.run(
      "CREATE UNIQUE INDEX once ON orders (last_refund_id); UPDATE orders SET last_refund_id = 1 WHERE id = 2",
    );
    const before = await shop.everything();
    const proposal = await shop.call("refund", { id: 1, amount: 10 });
    await shop.commit(proposal).catch(() => {});
    expect([(await world.get(proposal)).status, await shop.everything()]).toEqual(["failed", before]);
  });

  test("an amount applies to what is there at the commit, and so does its undo", async ({ shop }) => {
    const balance = () => shop.number("SELECT balance FROM customers");
    const proposal = await shop.call("charge", { id: 1, amount: 0.2 });
    expect(proposal.changes).toMatchObject([{ before: { balance: 20.1 }, after: { balance: 19.9 } }]);
    await shop.run("UPDATE customers SET balance = 0.30");
    const done = await shop.commit(proposal);
    expect(await balance()).toBe(0.1);
    await shop.run("UPDATE customers SET balance = 70");
    await shop.commit(shop.undo(done));
    expect(await balance()).toBe(70.2);
  });

  test("an amount keeps within its bounds, when it is staged and when it is committed", async ({ world, shop }) => {
    expect((await refusal(shop.call("charge", { id: 1, amount: 20.11 }))).message).toContain("at least 0");
    const proposal = await shop.call("charge", { id: 1, amount: 20 });
    await shop.run("UPDATE customers SET balance = 19");
    expect((await refusal(shop.commit(proposal))).code).toBe("stale");
    expect((await world.get(proposal)).drift).toMatchObject([{ columns: ["balance"] }]);
    expect(await shop.number("SELECT balance FROM customers")).toBe(19);
  });

  test("a query gives each row its own value, within the tenant", async ({ shop }) => {
    const more = Array.from({ length: 450 }, (_none, index) => `(${index + 10}, 'north', 1, ${index})`);
    await shop.run(`INSERT INTO products VALUES ${more}`);
    const proposal = await shop.call("reprice", { category: "tea", factor: 3 });
    expect(proposal.changes).toHaveLength(452);
    await shop.commit(proposal);
    expect(await shop.column("SELECT cents FROM products WHERE id < 5 ORDER BY id")).toEqual([
      "300",
      "750",
      "900",
      "100",
    ]);
    expect(await shop.number("SELECT count(*) FROM products WHERE id >= 10 AND cents = 3 * (id - 10)")).toBe(450);
  });

  test("a query that gives a row two values, or two steps on one row, is refused", async ({ shop }) => {
    const update = { table: "products", operation: "update" };
    const zero = { ...update, where: { id: { value: 1 } }, set: { cents: { value: 0 } } };
    const rows = "SELECT p.id, c.id AS cents FROM products p, categories c WHERE p.id = 1";
    await shop.configure({ capabilities: { crossed: { ...update, rows }, twice: { steps: [zero, zero] } } });
    expect((await refusal(shop.call("crossed", {}))).message).toContain("products id 1 two different new values");
    expect((await refusal(shop.call("twice", {}))).message).toContain("the same row of products");
  });

  test("no refusal tells of another tenant's row, and an insert's query must name the tenant", async ({ shop }) => {
    const products = { table: "products", tenant_column: "tenant" };
    const rows = "SELECT p.id, c.id AS cents FROM products p, categories c WHERE p.id = 4";
    await shop.configure({ capabilities: { crossed: { ...products, operation: "update", rows } } });
    expect((await refusal(shop.call("crossed", {}))).code).toBe("not_found");
    const copy = { ...products, operation: "insert", rows: "SELECT id + 10 AS id, cents FROM products" };
    expect((await refusal(shop.configure({ capabilities: { copy } }))).message).toContain("must select by :tenant");
  });

  test("a query's rows are inserted, each with a key of the database's", async ({ shop }) => {
    const rows = "SELECT id AS order_id, 5 AS amount FROM orders ORDER BY id";
    await shop.configure({ capabilities: { all: { table: "refunds", operation: "insert", rows } } });
    const done = await shop.commit(shop.call("all", {}));
    expect(await shop.rows("SELECT id, order_id FROM refunds ORDER BY id")).toEqual([
      ["1", "1"],
      ["2", "2"],
    ]);
    await shop.commit(shop.undo(done));
    expect(await shop.number("SELECT count(*) FROM refunds")).toBe(0);
  });
});
