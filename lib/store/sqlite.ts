import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import Sqlite from "better-sqlite3";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { type Database, type Db, type SqlValue, TRANSACTION_LIMITS } from "./database";
import { PrismaClient } from "./generated/sqlite/client";
import { cannotWrite, prepareDataFolder } from "./secret";

export const BUSY_TIMEOUT = 10_000;
const WRITER_PRAGMAS = [
  "journal_mode = WAL",
  "synchronous = FULL",
  "foreign_keys = ON",
  "wal_autocheckpoint = 10000",
  "temp_store = MEMORY",
  "journal_size_limit = 67108864",
];

/** For the whole process: waiting for a lock blocks it, so it must never wait for one that it holds itself. */
export const oneAtATime = pLimit(1);

export function isBusy(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError && error.code.startsWith("SQLITE_BUSY");
}

export async function openSqlite(folder: string): Promise<Database> {
  const file = createSqliteFile(folder);

  // The adapter has one connection. Anything sent through it during a transaction would join that
  // transaction and share its fate, so it serves one transaction at a time and reads have their own.
  const writer = await connect(file, { readonly: false });
  const reader = await connect(file, { readonly: true });
  for (const pragma of WRITER_PRAGMAS) writer.connection.pragma(pragma);

  const probe = new Sqlite(file, { timeout: 0 });
  const [lock, unlock] = [probe.prepare("BEGIN IMMEDIATE"), probe.prepare("ROLLBACK")];

  /** The driver's own wait for another writer would block every read meanwhile. */
  async function untilUnlocked(): Promise<void> {
    for (const deadline = performance.now() + BUSY_TIMEOUT; ; await sleep(2)) {
      try {
        lock.run();
        unlock.run();
        return;
      } catch (error) {
        if (!isBusy(error) || performance.now() > deadline) throw error;
      }
    }
  }

  function prepared(db: Db, statement: string) {
    if (db === reader.client) return reader.prepare(statement);
    // After Prisma has timed a transaction out, a statement would otherwise commit by itself.
    if (!writer.connection.inTransaction) throw new Error("The transaction has ended");
    return writer.prepare(statement);
  }

  return {
    provider: "sqlite",
    read: reader.client,
    transaction: (work) =>
      oneAtATime(async () => {
        // A COMMIT that failed can leave its transaction open, and the adapter would then never start another.
        if (writer.connection.inTransaction) writer.connection.exec("ROLLBACK");
        await untilUnlocked();
        return writer.client.$transaction(work, TRANSACTION_LIMITS);
      }),
    query: async <Result>(db: Db, statement: string, values: SqlValue[]) =>
      prepared(db, statement).all(values) as Result[],
    async insert(db, { into, row, onConflict }, rows) {
      const statement = prepared(db, `${into} ${row} ${onConflict}`);
      for (const values of rows) statement.run(values);
    },
    listSql: "SELECT value FROM json_each(?)",
    time: (instant) => instant,
    millisecondsSql: (time) => time,
    clockSql: "NULL",
    notifySql: "NULL",
    listen: () => {},
    async close() {
      await reader.client.$disconnect();
      await oneAtATime(() => writer.client.$disconnect());
      probe.close();
    },
  };
}

/**
 * A Prisma client, and the connection under it. Prisma copies every parameter through JSON and prepares
 * each statement anew, which took a third of intake's time; plain SQL goes straight to the connection.
 */
async function connect(file: string, { readonly }: { readonly: boolean }) {
  const factory = new PrismaBetterSqlite3(
    { url: file, readonly, timeout: BUSY_TIMEOUT },
    { timestampFormat: "unixepoch-ms" },
  );
  const adapter = await factory.connect();
  const connection = "client" in adapter && adapter.client instanceof Sqlite ? adapter.client : undefined;
  if (!connection) throw new Error("Prisma's SQLite adapter no longer exposes its connection");

  const statements = new LRUCache<string, Sqlite.Statement<[SqlValue[]]>>({
    max: 500,
    memoMethod: (statement) => connection.prepare<[SqlValue[]]>(statement).safeIntegers(false),
  });
  const { provider, adapterName } = factory;
  const client = new PrismaClient({ adapter: { provider, adapterName, connect: async () => adapter } });
  await client.$connect();
  return { client, connection, prepare: (statement: string) => statements.memo(statement) };
}

export function createSqliteFile(folder: string): string {
  const file = join(folder, "countersign.db");
  prepareDataFolder(folder);
  try {
    // Only when it is new: closing any handle on an open database would drop this process's locks on it.
    closeSync(openSync(file, "wx", 0o600));
  } catch (error) {
    if (!(error instanceof Error && "code" in error && error.code === "EEXIST")) throw cannotWrite(folder);
  }
  return file;
}
