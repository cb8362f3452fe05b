import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { backUp } from "../backup/back-up";
import { sha256 } from "../core/digest";
import { FORMAT } from "../core/format";
import { provider } from "../testing/database.js";
import { refusal, test, workspaceOn } from "../testing/world";
import { createToken } from "../workspace/tokens";
import { readConfig } from "./config";
import { firstMigrationOn } from "./formats/from-format-1";
import { migrate } from "./migrate";
import { migrationsFor } from "./migrations";
import { openStore } from "./open";
import { readBackup } from "./raw/backup-file";
import { checkDatabase, watchDatabase } from "./watch";

const released = migrationsFor(provider);
const withNext = (sql) => [...released, { name: "next", checksum: sha256(sql), sql }];

/** An installation with a member and their token, which nothing has open. */
async function stopped(database) {
  const config = readConfig(database.env);
  const store = await openStore(config);
  const { operator } = await workspaceOn(store, "default");
  await createToken(store, operator, { email: "editor@example.com" });
  await store.close();
  return config;
}

const backupsIn = ({ dataFolder }) => readdirSync(dataFolder).filter((file) => file.startsWith("before-upgrade"));

async function tablesIn(file) {
  const tables = new Set();
  for await (const { table } of (await readBackup(file)).chunks) tables.add(table);
  return [...tables];
}

test("there is one migration for each format, under the same name on both databases", () => {
  const namesOn = (database) => migrationsFor(database).map(({ name }) => name);
  expect(namesOn("sqlite")).toHaveLength(FORMAT);
  expect(namesOn("postgresql")).toEqual(namesOn("sqlite"));
});

test.for(["sqlite", "postgresql"])("the released migration for %s has not been edited", (database) => {
  expect(firstMigrationOn(database)).toMatchObject({ checksum: migrationsFor(database)[0].checksum });
});

test("a migration that was edited after it ran is named, and nothing starts", async ({ database }) => {
  const config = await stopped(database);
  const edited = released.with(-1, { ...released.at(-1), checksum: sha256("edited") });
  expect((await refusal(migrate(config, edited))).message).toContain(
    `Migration ${released.at(-1).name} is not the one`,
  );
});

test("rebuilding Member keeps its tokens, and SQLite is backed up first", async ({ database }) => {
  const config = await stopped(database);
  const rebuild =
    provider === "sqlite"
      ? `CREATE TABLE "New" ("workspaceId", "email", "role", "createdAt", "mutedAt", "editorSince", "adminSince", PRIMARY KEY ("workspaceId", "email"));
         INSERT INTO "New" SELECT * FROM "Member"; DROP TABLE "Member"; ALTER TABLE "New" RENAME TO "Member"`
      : `ALTER TABLE "Member" ALTER "role" TYPE varchar(20)`;
  await migrate(config, withNext(rebuild));
  expect(await database.sql('SELECT "email" FROM "Token"')).toEqual([{ email: "editor@example.com" }]);
  expect((await database.sql('SELECT "name" FROM "Migration" ORDER BY "version"')).at(-1)).toEqual({ name: "next" });

  const formats = backupsIn(config).map(
    async (file) => (await readBackup(join(config.dataFolder, file))).header.format,
  );
  expect(await Promise.all(formats)).toEqual(provider === "sqlite" ? [FORMAT] : []);
});

test.for([
  ["fails", 'DELETE FROM "Token"; SELECT * FROM "Nothing"'],
  ["breaks a foreign key", 'DELETE FROM "User"'],
])("a migration that %s changes nothing", async ([, sql], { database }) => {
  const config = await stopped(database);
  expect((await refusal(migrate(config, withNext(sql)))).code).toBe("unavailable");
  expect(await database.sql('SELECT "email" FROM "Token"')).toHaveLength(1);
  expect(await database.sql('SELECT * FROM "Migration"')).toHaveLength(FORMAT);
  expect(backupsIn(config)).toEqual([]);
});

test("a backup has a renamed table, and on PostgreSQL none of another program's", async ({ database }) => {
  const config = await stopped(database);
  if (provider === "postgresql") await database.sql('CREATE TABLE "Theirs" AS SELECT 1 AS one');
  await migrate(config, withNext('ALTER TABLE "Agent" RENAME TO "Robot"'));
  const file = join(database.folder, "backup");
  await backUp(config, file);
  expect((await tablesIn(file)).sort()).toEqual([
    "Event",
    "Installation",
    "Member",
    "Robot",
    "Token",
    "User",
    "Workspace",
  ]);
});

test("tables that an older release's restore left behind do not stop the next upgrade", async ({ database }) => {
  const config = await stopped(database);
  const next = withNext('CREATE TABLE "Later" AS SELECT 1 AS one');
  await migrate(config, next);
  if (provider === "sqlite") await database.sql('DROP TABLE "Later"');
  await database.sql(`DELETE FROM "Migration" WHERE "name" = 'next'`);
  await migrate(config, next);
  expect(await database.sql('SELECT * FROM "Later"')).toHaveLength(1);
});

test("a database is not upgraded under a node that has it open", async ({ world: { store } }) => {
  await checkDatabase(store);
  expect((await refusal(migrate(store.config, withNext("SELECT 1")))).message).toContain("stop every node first");
});

test("a node that finds a newer format writes nothing more, and says why", async ({ world, database }) => {
  await database.sql(`INSERT INTO "Migration" ("version") VALUES (${FORMAT + 1})`);
  expect((await refusal(world.submit())).message).toContain("written by a newer Countersign");
  expect((await watchDatabase(world.store, new AbortController().signal)).message).toContain("upgrade Countersign");
});
