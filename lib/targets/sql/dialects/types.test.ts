import { describe, expect } from "vitest";
import { testOn } from "../../../testing/billing";
import { ENGINES } from "../../../testing/targets.js";
import { refusal } from "../../../testing/world";

/** A table of one row and one column, with capabilities to set that and to delete the row. */
async function oneColumn(billing, type, value = "NULL") {
  await billing.run(
    `CREATE TABLE things (id integer PRIMARY KEY, held ${type}); INSERT INTO things VALUES (1, ${value})`,
  );
  const things = { target: "billing", table: "things", where: { id: { value: 1 } } };
  const put = { ...things, operation: "update", args: { value: "string" }, set: { held: { arg: "value" } } };
  await billing.configure({ capabilities: { put, drop: { ...things, operation: "delete" } } });
}

/** A type, what is put in it, and what it then holds; null where that is refused. */
const VALUES = {
  sqlite: [["text", "b,a", "b,a"]],
  postgresql: [
    ["varchar(3)[]", "{abcdef}", null],
    ["varchar(3)[]", "{abc, d}", "{abc,d}"],
    ["varchar(3)", "abcd", null],
    ["timestamp", "2030-03-05T10:00:00+02:00", "2030-03-05 08:00:00"],
  ],
  mariadb: [
    ["uuid", "0B7E4F3A-1C2D-4E5F-8A9B-0C1D2E3F4A5B", "0b7e4f3a-1c2d-4e5f-8a9b-0c1d2e3f4a5b"],
    ["set('a','b')", "b,a", "a,b"],
    ["set('a','b')", "c", null],
    ["tinytext", "x".repeat(256), null],
    ["date", "0000-00-00", null],
  ],
};

describe.each(ENGINES)("values on %s", (engine) => {
  testOn(engine).for(VALUES[engine])(
    "%s is shown as it will be held, or refused before approval: %#",
    async ([type, value, held], { billing }) => {
      await oneColumn(billing, type);
      if (held === null)
        return expect((await refusal(billing.call("put", { value }))).message).toContain("Does not fit");
      expect(await billing.commit(billing.call("put", { value }))).toMatchObject({
        status: "executed",
        changes: [{ after: { held } }],
      });
    },
  );
});

describe.each(ENGINES.filter((engine) => engine === "mariadb"))("on %s", (engine) => {
  testOn(engine).for([
    ["polygon", "ST_GeomFromText('POLYGON((0 0,1 0,1 1,0 0))')"],
    ["point", "ST_GeomFromText('POINT(1 2)')"],
    ["datetime", "'0000-00-00 00:00:00'"],
  ])("a deleted %s is restored", async ([type, value], { billing }) => {
    await oneColumn(billing, type, value);
    const before = await billing.column("SELECT HEX(held) FROM things");
    await billing.commit(billing.undo(await billing.commit(billing.call("drop", {}))));
    expect(await billing.column("SELECT HEX(held) FROM things")).toEqual(before);
  });

  testOn(engine)("a locked account's name reaches no agent", async ({ billing }) => {
    const url = new URL(billing.url);
    url.username = `locked_${url.pathname.slice(1)}`;
    await billing.run(`CREATE USER '${url.username}'@'127.0.0.1' ACCOUNT LOCK`);
    await billing.point(url.href);
    const refused = await refusal(billing.call("waive", { ids: [1] }));
    expect([refused.code, refused.message.includes(url.username)]).toEqual(["unavailable", false]);
  });
});

describe.each(ENGINES.filter((engine) => engine === "postgresql"))("on %s", (engine) => {
  testOn(engine)(
    "a user who cannot lock rows is found by prepare, and row-level security is named",
    async ({ world, billing }) => {
      const url = new URL(billing.url);
      url.username = `reader_${url.pathname.slice(1)}`;
      await billing.run(
        `CREATE USER ${url.username}; GRANT SELECT, INSERT, DELETE ON ALL TABLES IN SCHEMA public TO ${url.username}`,
      );
      await billing.point(url.href);
      expect((await refusal(billing.configure())).message).toContain("permission denied for table invoices");

      await billing.run(`GRANT UPDATE ON ALL TABLES IN SCHEMA public TO ${url.username};
      ALTER TABLE invoices ENABLE ROW LEVEL SECURITY; CREATE POLICY reading ON invoices FOR SELECT USING (true)`);
      const proposal = await billing.call("waive", { ids: [1] });
      await billing.commit(proposal).catch(() => {});
      expect(await world.get(proposal)).toMatchObject({
        status: "failed",
        status_reason: expect.stringContaining("Row-level security"),
      });
    },
  );
});
