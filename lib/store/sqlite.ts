import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import Sqlite from "better-sqlite3";
import pLimit from "p-limit";
import pRetry from "p-retry";
import { Refusal } from "../core/refusal";
import { type Database, TRANSACTION_LIMITS } from "./database";
import { PrismaClient } from "./generated/sqlite/client";
import { APPLIED_VERSION, MIGRATION_TABLE, migrationsAfter } from "./migrations";
import { cannotWrite, prepareDataFolder } from "./secret";

const BUSY_TIMEOUT = 10_000;
const WRITER_PRAGMAS = [
  "synchronous = FULL",
  "foreign_keys = ON",
  "wal_autocheckpoint = 10000",
  "journal_size_limit = 67108864",
];

export async function openSqlite(folder: string): Promise<Database> {
  const file = await prepareFile(folder);
  const connect = (readonly: boolean) =>
    new PrismaClient({
      adapter: new PrismaBetterSqlite3(
        { url: file, readonly, timeout: BUSY_TIMEOUT },
        { timestampFormat: "unixepoch-ms" },
      ),
    });

  // The adapter has one connection. Anything sent through it during a transaction would join that
  // transaction and share its fate, so it serves one transaction at a time and reads have their own.
  const writer = connect(false);
  const oneAtATime = pLimit(1);
  for (const pragma of WRITER_PRAGMAS) await writer.$queryRawUnsafe(`PRAGMA ${pragma}`);
  const reader = connect(true);

  return {
    provider: "sqlite",
    read: reader,
    transaction: (work) => oneAtATime(() => writer.$transaction(work, TRANSACTION_LIMITS)),
    sql: (statement) => statement,
    time: (instant) => instant,
    clockSql: "NULL",
    notifySql: "NULL",
    listen: () => {},
    optimize: () => oneAtATime(async () => void (await writer.$queryRawUnsafe("PRAGMA optimize = 0x10002"))),
    async close() {
      await reader.$disconnect();
      await oneAtATime(() => writer.$disconnect());
    },
  };
}

async function prepareFile(folder: string): Promise<string> {
  const file = join(folder, "countersign.db");
  prepareDataFolder(folder);
  try {
    // Only when it is new: closing any handle on an open database would drop this process's locks on it.
    closeSync(openSync(file, "wx", 0o600));
  } catch (error) {
    if (!(error instanceof Error && "code" in error && error.code === "EEXIST")) throw cannotWrite(folder);
  }
  try {
    // Switching to WAL ignores the busy timeout, so simultaneous first starts must try again.
    const shouldRetry = ({ error }: { error: Error }) =>
      error instanceof Sqlite.SqliteError && error.code.startsWith("SQLITE_BUSY");
    await pRetry(() => migrate(file), { shouldRetry, retries: 5, minTimeout: 20, randomize: true });
  } catch (error) {
    if (!(error instanceof Sqlite.SqliteError)) throw error;
    if (/READONLY|CANTOPEN/.test(error.code)) throw cannotWrite(folder);
    throw new Refusal("unavailable", `Cannot open ${file}: ${error.message}.`);
  }
  return file;
}

function migrate(file: string): void {
  const connection = new Sqlite(file, { timeout: BUSY_TIMEOUT });
  try {
    connection.pragma("journal_mode = WAL");
    connection.pragma("synchronous = FULL");
    const apply = connection.transaction(() => {
      connection.exec(MIGRATION_TABLE);
      const applied = Number(connection.prepare(APPLIED_VERSION).pluck().get());
      for (const migration of migrationsAfter(applied, "sqlite")) connection.exec(migration);
    });
    apply.immediate();
  } finally {
    connection.close();
  }
}
