import { describe, expect } from "vitest";
import { reviseProposal } from "../../proposals/revise";
import { shopOn } from "../../testing/shop";
import { ENGINES } from "../../testing/targets.js";
import { refusal } from "../../testing/world";

const namesIn = ({ changes }) => changes.map(({ table, key }) => `${table} ${key.id}`);

describe.each(ENGINES)("cascades on %s", (engine) => {
  const test = shopOn(engine);

  test("their rows are in the diff and count for rules, and reveal only what is named", async ({ shop }) => {
    await shop.configure({
      rules: [{ name: "many", when: 'size(changes) == 5 && record.id == "1"', outcome: "require_approval" }],
    });
    const proposal = await shop.call("cancel", { ids: [1] });
    expect(namesIn(proposal)).toEqual(["orders 1", "order_lines 11", "order_lines 12", "serials 121", "tickets 1"]);
    expect(proposal).toMatchObject({ reversible: true, policy_decision: { rules: ["many"] } });
    expect([proposal.changes[1].before, proposal.changes[4].after]).toEqual([
      { order_id: 1, sku: "tea" },
      { order_id: null },
    ]);
  });

  test.for([
    ["appears", "INSERT INTO serials VALUES (111, 11)", { table: "serials", base: null }],
    ["changes", "UPDATE order_lines SET cost = 0 WHERE id = 12", { table: "order_lines", columns: ["cost"] }],
  ])("a child that %s makes it stale", async ([, change, drift], { world, shop }) => {
    const proposal = await shop.call("cancel", { ids: [1] });
    await shop.run(change);
    expect((await refusal(shop.commit(proposal))).code).toBe("stale");
    expect((await world.get(proposal)).drift).toMatchObject([drift]);
    expect(await shop.number("SELECT count(*) FROM orders")).toBe(2);
  });

  test("leaving out a child leaves out its parent and the rest of them, also when it is restaged", async ({
    world,
    shop,
  }) => {
    const { id, hash, changes } = await shop.call("cancel", { ids: [1, 2] });
    const leave_out = [changes.findIndex(({ table }) => table === "serials")];
    const narrowed = await world.view(reviseProposal(world.store, world.editor, id, { hash, leave_out }));
    const restaged = await world.revise(narrowed, undefined, world.editor);
    for (const one of [narrowed, restaged]) expect(namesIn(one)).toEqual(["orders 2", "order_lines 21", "tickets 2"]);
    await shop.commit(restaged);
    expect(await shop.column("SELECT id FROM order_lines ORDER BY id")).toEqual(["11", "12"]);
  });

  test("a row that is reached by two ways, in a table that refers to itself, is restored after both parents", async ({
    shop,
  }) => {
    const refersTo = (column, table) => `FOREIGN KEY (${column}) REFERENCES ${table} (id) ON DELETE CASCADE`;
    await shop.run(`
      CREATE TABLE notes (id integer PRIMARY KEY, order_id integer, parent integer, ${refersTo("order_id", "orders")}, ${refersTo("parent", "notes")});
      INSERT INTO notes VALUES (9, 1, NULL); INSERT INTO notes VALUES (5, NULL, 9); INSERT INTO notes VALUES (1, 1, 5)`);
    const done = await shop.commit(shop.call("cancel", { ids: [1] }));
    expect(namesIn(done).filter((name) => name.startsWith("notes"))).toHaveLength(3);
    await shop.commit(shop.undo(done));
    expect(await shop.number("SELECT count(*) FROM notes")).toBe(3);
  });

  test("rows are restored in an order that every foreign key allows", async ({ shop }) => {
    await shop.run(`
      CREATE TABLE allocations (id integer PRIMARY KEY, order_id integer, line_id integer,
        FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE, FOREIGN KEY (line_id) REFERENCES order_lines (id) ON DELETE SET NULL);
      INSERT INTO allocations VALUES (1, 1, 11)`);
    await shop.commit(shop.undo(await shop.commit(shop.call("cancel", { ids: [1] }))));
    expect(await shop.rows("SELECT * FROM allocations")).toEqual([["1", "1", "11"]]);
  });

  test("a tree is refused where it reaches another tenant or a row that was left out, and a ring claims no undo", async ({
    world,
    shop,
  }) => {
    await shop.run(`
      CREATE TABLE nodes (id integer PRIMARY KEY, tenant varchar(9), parent integer, FOREIGN KEY (parent) REFERENCES nodes (id) ON DELETE CASCADE);
      INSERT INTO nodes VALUES (1, 'north', NULL), (2, 'north', NULL), (3, 'north', NULL), (4, 'south', 3)`);
    const prune = {
      table: "nodes",
      operation: "delete",
      tenant_column: "tenant",
      args: { ids: "integer[]" },
      where: { id: { arg: "ids" } },
    };
    await shop.configure({ capabilities: { prune } });
    expect((await refusal(shop.call("prune", { ids: [3] }))).message).toContain("not this tenant's");

    const { id, hash } = await shop.call("prune", { ids: [1, 2] });
    const narrowed = await world.view(reviseProposal(world.store, world.editor, id, { hash, leave_out: [1] }));
    await shop.run("UPDATE nodes SET parent = 1 WHERE id = 2");
    expect((await refusal(world.revise(narrowed, undefined, world.editor))).message).toContain("was left out");

    await shop.run("UPDATE nodes SET parent = 2 WHERE id = 1");
    expect(await shop.call("prune", { ids: [1] })).toMatchObject({ reversible: false, changes: [{}, {}] });
  });

  test("an undo of an insert does not take a later child with it", async ({ shop }) => {
    await shop.configure({
      capabilities: { open: { table: "orders", operation: "insert", set: { id: { value: 3 } } } },
    });
    const done = await shop.commit(shop.call("open", {}));
    await shop.run("INSERT INTO order_lines VALUES (31, 3, 'tea', 1)");
    expect((await refusal(shop.undo(done))).message).toContain("that work would be lost");
  });

  test("an update that a foreign key carries to other rows says so", async ({ shop }) => {
    await shop.run(`CREATE UNIQUE INDEX address ON customers (email);
      CREATE TABLE letters (id integer PRIMARY KEY, email varchar(50), FOREIGN KEY (email) REFERENCES customers (email) ON UPDATE SET NULL)`);
    expect(await shop.call("set_email", { id: 1, email: "b@example.com" })).toMatchObject({
      reversible: false,
      evidence: [{ summary: expect.stringContaining("rows in letters") }],
    });
  });

  test("children that an earlier step moves to another parent are not cascaded to", async ({ shop }) => {
    const move = {
      table: "order_lines",
      operation: "update",
      where: { order_id: { value: 1 } },
      set: { order_id: { value: 2 } },
    };
    await shop.configure({
      capabilities: { merge: { steps: [move, { table: "orders", operation: "delete", where: { id: { value: 1 } } }] } },
    });
    const before = await shop.everything();
    const done = await shop.commit(shop.call("merge", {}));
    expect(namesIn(done)).toEqual(["order_lines 11", "order_lines 12", "orders 1", "tickets 1"]);
    await shop.commit(shop.undo(done));
    expect(await shop.everything()).toEqual(before);
  });

  test("where a child's rows cannot be told apart, it says so and does not claim an undo", async ({ shop }) => {
    await shop.run(
      "CREATE TABLE tags (order_id integer, FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE)",
    );
    expect(await shop.call("cancel", { ids: [1] })).toMatchObject({
      reversible: false,
      evidence: [{ summary: expect.stringContaining("rows in tags") }],
    });
  });
});

describe.each(ENGINES.filter((engine) => engine !== "sqlite"))(
  "cascades on %s, with grants on the parent alone",
  (engine) => {
    shopOn(engine)("it says that rows may go unseen, does not claim an undo, and commits", async ({ shop }) => {
      const url = new URL(shop.url);
      url.username = `only_${url.pathname.slice(1)}`;
      const user = engine === "postgresql" ? url.username : `'${url.username}'@'127.0.0.1'`;
      await shop.run(`CREATE USER ${user}`);
      for (const table of ["orders", "countersign_receipts"])
        await shop.run(`GRANT SELECT, INSERT, UPDATE, DELETE ON ${table} TO ${user}`);
      await shop.point(url.href);
      const proposal = await shop.call("cancel", { ids: [1] });
      expect(proposal).toMatchObject({
        reversible: false,
        evidence: [{ summary: expect.stringContaining("not in the diff") }],
      });
      expect((await shop.commit(proposal)).status).toBe("executed");
    });
  },
);
