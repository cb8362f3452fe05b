import { describe, expect } from "vitest";
import { readCard } from "../../inbox/card";
import { decideProposal } from "../../proposals/decide";
import { shopOn } from "../../testing/shop";
import { ENGINES } from "../../testing/targets.js";
import { refusal } from "../../testing/world";

const STAMPING = {
  sqlite: `ALTER TABLE customers ADD updated_at datetime;
    CREATE TRIGGER stamp AFTER UPDATE OF email ON customers BEGIN UPDATE customers SET updated_at = hex(randomblob(8)) WHERE id = NEW.id; END`,
  postgresql: `ALTER TABLE customers ADD updated_at timestamp;
    CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.updated_at = clock_timestamp(); RETURN NEW; END';
    CREATE TRIGGER stamp BEFORE UPDATE ON customers FOR EACH ROW EXECUTE FUNCTION stamp()`,
  mariadb: `ALTER TABLE customers ADD updated_at datetime(6);
    CREATE TRIGGER stamp BEFORE UPDATE ON customers FOR EACH ROW SET NEW.updated_at = SYSDATE(6)`,
};

const newEmail = { id: 1, email: "b@example.com" };

describe.each(ENGINES)("busy rows on %s", (engine) => {
  const test = shopOn(engine);

  test("an ignored column may change before the commit and before the undo, and keeps its latest value", async ({
    shop,
  }) => {
    const touch = () => shop.run("UPDATE customers SET seen = seen + 1; UPDATE orders SET seen = seen + 1");
    for (const proposal of [await shop.call("set_email", newEmail), await shop.call("cancel", { ids: [1] })]) {
      await touch();
      const done = await shop.commit(proposal);
      await touch();
      const undo = await shop.undo(done);
      await touch();
      expect((await shop.commit(undo)).status).toBe("executed");
    }
    expect(await shop.rows("SELECT email, seen FROM customers")).toEqual([["a@example.com", "6"]]);
    expect(await shop.column("SELECT seen FROM orders ORDER BY id")).toEqual(["4", "6"]);
  });

  test("a column that is not ignored is named, and ignoring it frees what waits", async ({ world, shop }) => {
    await shop.configure({ ignore: [] });
    const [first, second] = [await shop.call("set_email", newEmail), await shop.call("charge", { id: 1, amount: 1 })];
    await shop.run("UPDATE customers SET seen = 7");
    await refusal(shop.commit(first));
    expect((await world.get(first)).drift).toMatchObject([{ columns: ["seen"] }]);
    await shop.configure({ ignore: ["customers.seen"] });
    expect((await shop.commit(second)).status).toBe("executed");
  });

  test("when one row has moved, one step approves the others as they were read", async ({ world, shop }) => {
    const { id, hash } = await shop.call("reprice", { category: "tea", factor: 2 });
    await shop.run("UPDATE products SET cents = 1 WHERE id = 2");
    await refusal(shop.commit({ id, hash }));
    expect(JSON.parse(await readCard(world.store, world.editor, id)).rows.moved).toEqual(["products id 2"]);
    await decideProposal(world.store, world.editor, id, {
      verdict: "approve",
      hash,
      if_status: "stale",
      leave_out: [1],
    });
    await shop.execute({ id });
    expect(await shop.column("SELECT cents FROM products WHERE id < 3 ORDER BY id")).toEqual(["200", "1"]);
  });

  test("a column that it sets is guarded even if it is ignored", async ({ shop }) => {
    await shop.configure({ ignore: ["*.email"] });
    const proposal = await shop.call("set_email", newEmail);
    await shop.run("UPDATE customers SET email = 'c@example.com'");
    expect((await refusal(shop.commit(proposal))).code).toBe("stale");
  });

  test("a long value that it does not touch is guarded without being stored", async ({ shop, database }) => {
    await shop.run(`UPDATE customers SET photo = '${"pixel".repeat(2_000)}'`);
    const done = await shop.commit(shop.call("set_email", newEmail));
    const undo = await shop.undo(done);
    expect(
      JSON.stringify([await database.sql('SELECT * FROM "Revision"'), await database.sql('SELECT * FROM "Content"')]),
    ).not.toContain("pixel");
    await shop.run(`UPDATE customers SET photo = '${"other".repeat(2_000)}'`);
    expect((await refusal(shop.commit(undo))).code).toBe("stale");
  });

  test.for([
    ["shown", { show: ["updated_at"] }],
    ["set to now", { set: { email: { arg: "email" }, updated_at: { binding: "now" } } }],
  ])(
    "a trigger is named, and a column of its that is %s fails neither commit nor undo",
    async ([, fields], { shop }) => {
      await shop.run(STAMPING[engine]);
      const stamped = {
        ...{ table: "customers", operation: "update", args: { id: "integer", email: "string" } },
        ...{ where: { id: { arg: "id" } }, set: { email: { arg: "email" } }, ...fields },
      };
      await shop.configure({ capabilities: { stamped } });
      const done = await shop.commit(shop.call("stamped", newEmail));
      expect(done.evidence).toMatchObject([{ summary: expect.stringContaining("stamp on customers") }]);
      const undone = await shop.commit(shop.undo(done));
      expect(await shop.column("SELECT email FROM customers")).toEqual(["a@example.com"]);
      expect((await shop.commit(shop.undo(undone))).status).toBe("executed");
    },
  );
});
