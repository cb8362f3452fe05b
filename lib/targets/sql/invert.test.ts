import { describe, expect } from "vitest";
import { getProposal } from "@/lib/proposals/get";
import { testOn } from "../../testing/billing";
import { ENGINES } from "../../testing/targets.js";
import { refusal } from "../../testing/world";
import { present } from "../../views/present";

/** SQLite has no decimal type: exact amounts are kept there as text. */
const TYPES = {
  sqlite: { exact: "text", time: "datetime", json: "json", bytes: "blob", hex: "hex(bytes)", literal: "x'00ff10'" },
  postgresql: {
    exact: "numeric(30,10)",
    time: "timestamp(6)",
    json: "jsonb",
    bytes: "bytea",
    hex: "upper(encode(bytes, 'hex'))",
    literal: "'\\x00ff10'",
  },
  mariadb: {
    exact: "decimal(30,10)",
    time: "datetime(6)",
    json: "json",
    bytes: "blob",
    hex: "hex(bytes)",
    literal: "x'00ff10'",
  },
};

describe.each(ENGINES)("undoing on %s", (engine) => {
  const test = testOn(engine);
  const everything = async (billing) => [
    await billing.rows("SELECT * FROM invoices ORDER BY id"),
    await billing.rows("SELECT * FROM credits"),
  ];

  test.for([
    ["waive", { ids: [1, 2], note: "outage" }],
    ["remove", { ids: [1, 2] }],
    ["credit", { amount: 5 }],
  ])(
    "%s is undone by a proposal of its own, which a person decides, and can be redone",
    async ([name, args], { world, billing }) => {
      await billing.configure({ rules: [{ name: "all", target: "billing", operation: "*", outcome: "allow" }] });
      const before = await everything(billing);
      const done = await billing.execute(await billing.call(name, args));
      const after = await everything(billing);
      expect(after).not.toEqual(before);

      expect((await refusal(billing.undo(done, world.viewer))).code).toBe("forbidden");
      const undo = await billing.undo(done);
      expect(undo).toMatchObject({ id: 2, status: "pending", follows: { id: 1, as: "undo" }, tenant: "north" });
      expect([(await billing.undo(done, billing.agent)).id, await everything(billing)]).toEqual([2, after]);
      expect(JSON.stringify(await billing.commit(undo))).not.toContain("hidden-");
      expect(await everything(billing)).toEqual(before);

      expect((await refusal(billing.undo(done))).message).toContain("already undone by #2");
      await billing.commit(billing.undo(undo));
      expect(await everything(billing)).toEqual(after);
    },
  );

  test("an undo never overwrites later work", async ({ world, billing }) => {
    const done = await billing.commit(billing.call("waive", { ids: [1] }));
    const undo = await billing.undo(done);
    await billing.run("UPDATE invoices SET fee = 9 WHERE id = 1");
    expect((await refusal(billing.commit(undo))).code).toBe("stale");
    expect((await refusal(world.revise(undo, undefined, world.editor))).message).toContain("would be lost");
    expect(await billing.fees()).toBe("9 200 300 400 500");
  });

  test("64-bit integers, decimals, microseconds, JSON, booleans and binary survive staging, commit and undo", async ({
    world,
    billing,
  }) => {
    const { exact, time, json, bytes, hex, literal } = TYPES[engine];
    await billing.run(`
      CREATE TABLE kinds (id bigint, part integer, big bigint, amount ${exact}, ratio double precision, seen ${time}, touched ${time}, doc ${json}, flag boolean, bytes ${bytes}, PRIMARY KEY (id, part));
      INSERT INTO kinds VALUES (9007199254740993, 1, -9223372036854775807, '12345678901234567890.0123456789', 0.30000000000000004, '2027-03-04 09:12:00.123456', NULL, '{"n": 9007199254740993}', true, ${literal}),
        (9007199254740992, 1, 0, '0', 0, NULL, NULL, NULL, NULL, NULL)`);
    const columns = {
      big: "integer",
      amount: "number",
      ratio: "number",
      seen: "string",
      doc: "string",
      flag: "boolean",
      bytes: "string",
    };
    const kinds = { target: "billing", table: "kinds", where: { id: { arg: "ids" } } };
    const set = {
      ...Object.fromEntries(Object.keys(columns).map((arg) => [arg, { arg }])),
      touched: { binding: "now" },
    };
    await billing.configure({
      capabilities: {
        change: { ...kinds, operation: "update", args: { ids: "integer[]", ...columns }, set },
        drop: { ...kinds, operation: "delete", args: { ids: "integer[]" } },
      },
    });
    const stored = () =>
      billing.rows(`SELECT id, big, amount, ratio, seen, doc, ${hex}, flag, touched FROM kinds ORDER BY id`);
    const original = await stored();

    const proposal = await billing.call(
      "change",
      `{"ids": [9007199254740993, 7], "big": 9223372036854775807, "amount": 99999999999999999999.9999999990, "ratio": 0.1,
        "seen": "2030-01-02 03:04:05.000001", "doc": "{\\"n\\": 19.90}", "flag": false, "bytes": "\\\\xfe00"}`,
    );
    const shown = await present(world.store, world.admin, await getProposal(world.store, world.admin, proposal.id));
    const changes = shown.slice(shown.indexOf('"changes":'));
    for (const value of [
      '{"id":9007199254740993,"part":1}',
      "-9223372036854775807",
      "12345678901234567890.0123456789",
      "0.30000000000000004",
      "09:12:00.123456",
      '"flag":true',
      '"flag":false',
      "\\\\x00ff10",
      "99999999999999999999.9999999990",
      "19.90",
    ]) {
      expect(changes).toContain(value);
    }
    expect(proposal.changes).toMatchObject([{ set_by_database: ["touched"] }]);

    const done = await billing.commit(proposal);
    const [neighbour, changed] = await stored();
    expect(neighbour).toEqual(original[0]);
    expect(changed.slice(1, 7)).toEqual([
      "9223372036854775807",
      "99999999999999999999.9999999990",
      "0.1",
      "2030-01-02 03:04:05.000001",
      '{"n": 19.90}',
      "FE00",
    ]);
    await billing.commit(billing.undo(done));
    expect(await stored()).toEqual(original);
    await billing.commit(
      billing.undo(await billing.commit(billing.call("drop", '{"ids": [9007199254740993, 9007199254740992]}'))),
    );
    expect(await stored()).toEqual(original);
  });

  test("an inserted row is not deleted once someone has filled in another column", async ({ billing }) => {
    const done = await billing.commit(billing.call("credit", { amount: 5 }));
    await billing.run("UPDATE credits SET memo = 'Later work'");
    expect((await refusal(billing.undo(done))).message).toContain("would be lost");
  });

  test("a re-check that the change itself made false does not block its undo", async ({ billing }) => {
    await billing.configure({
      sources: {
        ledger: {
          kind: "sql",
          target: "billing",
          conditions: { has_fee: "SELECT fee > 0 FROM invoices WHERE id = :record_id" },
        },
      },
      rules: [{ name: "checked", outcome: "require_approval", rechecks: [{ condition: "has_fee", source: "ledger" }] }],
    });
    await billing.commit(billing.undo(await billing.commit(billing.call("waive", { ids: [1] }))));
    expect(await billing.fees()).toBe("100 200 300 400 500");
  });
});
