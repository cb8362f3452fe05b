import { randomBytes } from "node:crypto";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import mysql from "mysql2/promise";
import pg from "pg";

const SERVERS = Object.fromEntries(
  (process.env.COUNTERSIGN_TEST_TARGETS?.split(" ") ?? []).map((url) => [
    url.startsWith("mysql") ? "mariadb" : "postgresql",
    url,
  ]),
);

/** SQLite always; the servers too under `npm run test:targets`, which starts them. */
export const ENGINES = ["sqlite", ...Object.keys(SERVERS)];

/** The engine's own client, on one connection, so that a test can hold a lock. Every value is read as text. */
async function connect(engine, url) {
  if (engine === "sqlite") {
    const database = new Sqlite(url.slice("file:".length), { timeout: 10_000 }).defaultSafeIntegers();
    database.pragma("journal_mode = WAL");
    const run = (sql) => (/^SELECT/.test(sql) ? database.prepare(sql).raw().all() : database.exec(sql) && []);
    return { run, close: () => database.close() };
  }
  if (engine === "mariadb") {
    const connection = await mysql.createConnection({
      uri: url,
      multipleStatements: true,
      rowsAsArray: true,
      typeCast: (field) => field.string("latin1"),
    });
    return {
      run: async (sql) => [(await connection.query(sql))[0]].filter(() => /^SELECT/.test(sql)).flat(),
      close: () => connection.end(),
    };
  }
  const client = new pg.Client({ connectionString: url, types: { getTypeParser: () => String } });
  await client.connect();
  return {
    run: async (text) => (await client.query({ text, rowMode: "array" })).rows ?? [],
    close: () => client.end(),
  };
}

export const KEYS = {
  sqlite: "INTEGER PRIMARY KEY",
  postgresql: "integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
  mariadb: "integer AUTO_INCREMENT PRIMARY KEY",
};

/** A small billing database of its own. Invoices 1 to 4 are north's, and 5 is south's. */
export async function billingDatabase(engine, folder) {
  const name = `billing_${randomBytes(6).toString("hex")}`;
  const url = engine === "sqlite" ? `file:${join(folder, `${name}.db`)}` : new URL(name, SERVERS[engine]).href;
  if (engine !== "sqlite") {
    const server = await connect(engine, SERVERS[engine]);
    await server.run(`CREATE DATABASE ${name}${engine === "mariadb" ? " CHARACTER SET utf8mb4" : ""}`);
    await server.close();
  }
  const { run, close } = await connect(engine, url);
  await run(`
    CREATE TABLE invoices (id integer PRIMARY KEY, tenant varchar(20), fee integer CHECK (fee >= 0), status varchar(20), note varchar(200), secret varchar(20));
    CREATE TABLE credits (id ${KEYS[engine]}, tenant varchar(20), amount decimal(10,2), memo varchar(50), issued_by varchar(50), state varchar(10) DEFAULT 'new');
    INSERT INTO invoices VALUES (1, 'north', 100, 'open', NULL, 'hidden-1'), (2, 'north', 200, 'open', '', 'hidden-2'),
      (3, 'north', 300, 'open', NULL, 'hidden-3'), (4, 'north', 400, 'open', NULL, 'hidden-4'), (5, 'south', 500, 'open', NULL, 'hidden-5')`);

  const rows = async (sql) =>
    (await run(sql)).map((row) => row.map((value) => (value === null ? null : String(value))));
  const column = async (sql) => (await rows(sql)).flat();
  return {
    engine,
    url,
    close,
    run,
    rows,
    column,
    fees: async () => (await column("SELECT fee FROM invoices ORDER BY id")).join(" "),
    receipts: () => column("SELECT outcome FROM countersign_receipts"),
    /** Holds the first invoice, and on SQLite everything, until `COMMIT`. */
    lock: () => run(`${engine === "sqlite" ? "BEGIN IMMEDIATE" : "BEGIN"}; UPDATE invoices SET fee = fee WHERE id = 1`),
  };
}

const invoices = {
  target: "billing",
  agents: ["*"],
  table: "invoices",
  tenant_column: "tenant",
  where: { id: { arg: "ids" } },
};

/** `waive` takes what is passed; the other capabilities and the rest of the document can be replaced. */
export function billingSettings({ waive = {}, capabilities = {}, ...rest } = {}) {
  return {
    targets: { billing: { kind: "sql", secret: "BILLING_URL" } },
    capabilities: {
      waive: {
        ...invoices,
        summary: "Waive fees on {ids}",
        operation: "update",
        args: { ids: "integer[]", note: "string?", fee: "integer?" },
        set: { fee: { value: 0 }, note: { arg: "note" } },
        show: ["status"],
        max_rows: 10_000,
        ...waive,
      },
      remove: { ...invoices, operation: "delete", args: { ids: "integer[]" }, show: ["fee"] },
      credit: {
        target: "billing",
        table: "credits",
        operation: "insert",
        tenant_column: "tenant",
        args: { amount: "number" },
        set: { amount: { arg: "amount" }, issued_by: { binding: "principal" } },
        show: ["state"],
      },
      ...capabilities,
    },
    ...rest,
  };
}

/** Sets a billing database up as a target by command, as the manual does. */
export async function connectBilling({ run, folder }, engine, changes) {
  const billing = await billingDatabase(engine, folder);
  await run(["secret", "set", "BILLING_URL"], { input: `${billing.url}\n` });
  await run(["settings", "apply", "-"], { input: JSON.stringify(billingSettings(changes)) });
  await run(["target", "prepare", "billing"]);
  return { ...billing, key: await run(["key", "create", "north", "--tenant", "north"]) };
}
