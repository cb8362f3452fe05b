import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect } from "vitest";
import { freshDatabase, provider } from "../testing/database.js";
import { refusal, test } from "../testing/world";
import { packageRoot, readConfig } from "./config";
import { migrationsFor } from "./migrations";
import { openStore } from "./open";

const user = (email) => ({ data: { email, createdAt: new Date() } });

test("a write made during another's transaction survives its rollback, and reads never see what is uncommitted", async ({
  world: { store },
}) => {
  let release;
  let started;
  const inside = new Promise((resolve) => (started = resolve));
  const doomed = store.transaction(async (db) => {
    await db.user.create(user("doomed@example.com"));
    started();
    await new Promise((resolve) => (release = resolve));
    throw new Error("roll back");
  });
  await inside;
  const kept = store.transaction((db) => db.user.create(user("kept@example.com")));
  expect(await store.read.user.count({ where: { email: "doomed@example.com" } })).toBe(0);
  release();

  await expect(doomed).rejects.toThrow("roll back");
  await kept;
  const found = await store.read.user.findMany({
    where: { email: { in: ["doomed@example.com", "kept@example.com"] } },
  });
  expect(found.map(({ email }) => email)).toEqual(["kept@example.com"]);
});

test("commits are durable", async ({ world: { store } }) => {
  const [statement, expected] = provider === "sqlite" ? ["PRAGMA synchronous", 2] : ["SHOW synchronous_commit", "on"];
  const [row] = await store.transaction((db) => store.query(db, statement, []));
  expect(Object.values(row)).toEqual([expected]);
});

test("the migrated tables have the models' columns and indexes, and no others", async ({
  world: _migrated,
  database,
}) => {
  const types = {
    Int: "integer",
    String: "text",
    DateTime: provider === "sqlite" ? "datetime" : "timestamp without time zone",
  };
  const models = [
    ...readFileSync(join(packageRoot(), "prisma/models.prisma"), "utf8").matchAll(/^model (\w+) \{(.*?)^\}/gms),
  ];
  const columns = models.flatMap(([, table, body]) =>
    [...body.matchAll(/^ {2}(\w+) +(Int|String|DateTime)\b(\?)?/gm)].map(
      ([, name, type, optional]) => `${table}.${name} ${types[type]} ${optional ? "YES" : "NO"}`,
    ),
  );
  const indexes = models.flatMap(([, table, body]) =>
    [...body.matchAll(/@@index\(\[(.*)\]/g)].map(([, fields]) => `${table}(${fields})`),
  );

  const [columnsSql, indexesSql] =
    provider === "sqlite"
      ? [
          `SELECT t.name || '.' || c.name || ' ' || lower(c.type) || iif(c."notnull", ' NO', ' YES') AS line FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name <> 'Migration' AND t.name NOT LIKE 'sqlite%' AND t.name NOT LIKE 'Search%'`,
          "SELECT sql FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL",
        ]
      : [
          `SELECT table_name || '.' || column_name || ' ' || data_type || ' ' || is_nullable AS line FROM information_schema.columns WHERE table_schema = 'public' AND table_name NOT IN ('Migration', 'Search')`,
          "SELECT indexdef AS sql FROM pg_indexes WHERE schemaname = 'public' AND tablename <> 'Search' AND indexdef NOT LIKE '%UNIQUE%'",
        ];
  const migratedIndexes = (await database.sql(indexesSql)).map(({ sql }) =>
    sql.replace(/^.* ON (?:public\.)?"(\w+)".*?(\(.*?\)).*$/, "$1$2").replaceAll('"', ""),
  );
  expect(columns.length).toBeGreaterThan(50);
  expect((await database.sql(columnsSql)).map(({ line }) => line).sort()).toEqual(columns.sort());
  expect(migratedIndexes.sort()).toEqual(indexes.sort());
});

test("simultaneous first starts agree on one installation, in a private folder", async () => {
  const database = await freshDatabase();
  const stores = await Promise.all([1, 2, 3].map(() => openStore(readConfig(database.env))));
  expect(new Set(stores.map(({ nonce }) => nonce)).size).toBe(1);
  expect(statSync(database.env.COUNTERSIGN_DATA).mode & 0o777).toBe(0o700);
  expect(statSync(join(database.env.COUNTERSIGN_DATA, "secret")).mode & 0o777).toBe(0o600);
  for (const store of stores) await store.close();
  await database.remove();
});

test("a node with another secret says so", async ({ world: _first, database }) => {
  const { message } = await refusal(
    openStore(readConfig({ ...database.env, COUNTERSIGN_SECRET: "another secret, long enough" })),
  );
  expect(message).toContain("another secret");
});

test("a bare DATABASE_URL is never read", () => {
  expect(readConfig({ DATABASE_URL: "postgres://another-app" }).databaseUrl).toBeUndefined();
});

test("on SQLite, look-ups within a workspace use their index from the first row on", () => {
  const connection = new Sqlite(":memory:").exec(
    migrationsFor("sqlite")
      .map(({ sql }) => sql)
      .join("\n"),
  );
  const many = Array.from({ length: 128 }, (_none, index) => index).join();
  for (const [query, column] of [
    [`Proposal WHERE workspaceId = 1 AND id IN (${many}) ORDER BY id DESC`, "id"],
    ["Proposal WHERE workspaceId = 1 AND status IN ('pending') ORDER BY id DESC LIMIT 51", "status"],
    ["Proposal WHERE workspaceId = 1 AND record = 'a' ORDER BY id DESC LIMIT 51", "record"],
    ["Proposal WHERE workspaceId = 1 AND bucket = 'a' AND bucket <> '' ORDER BY id DESC LIMIT 51", "bucket"],
    [`Touch WHERE workspaceId = 1 AND key IN (${many})`, "key"],
    ["Event WHERE workspaceId = 1 AND proposalId = 1 ORDER BY seq", "proposalId"],
  ]) {
    expect(connection.prepare(`EXPLAIN QUERY PLAN SELECT * FROM ${query}`).get().detail, query).toContain(
      `AND ${column}=?`,
    );
  }
  connection.close();
});
