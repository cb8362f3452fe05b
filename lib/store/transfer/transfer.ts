import { existsSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "../../core/refusal";
import type { Config } from "../config";
import type { SqlValue } from "../database";
import { findSecret, prepareDataFolder, secretCheckOf } from "../secret";
import type { BackupHeader } from "./backup-file";
import { readBackup, writeBackup } from "./backup-file";
import type { Chunk, RawDatabase } from "./chunk";

async function withRaw<Result>(
  { databaseUrl, dataFolder }: Pick<Config, "databaseUrl" | "dataFolder">,
  work: (database: RawDatabase) => Promise<Result>,
): Promise<Result> {
  const database = databaseUrl
    ? await (await import("./postgresql")).rawPostgresql(databaseUrl)
    : (await import("./sqlite")).rawSqlite(dataFolder);
  try {
    return await work(database);
  } finally {
    await database.close();
  }
}

/** Sets columns of some tables on the way. */
async function* amended(
  chunks: AsyncIterable<Chunk>,
  changes: Record<string, Record<string, SqlValue>>,
): AsyncGenerator<Chunk> {
  for await (const chunk of chunks) {
    for (const [column, value] of Object.entries(changes[chunk.table] ?? {})) {
      for (const row of chunk.rows) row[chunk.columns.indexOf(column)] = value;
    }
    yield chunk;
  }
}

const REINDEX = { Workspace: { indexedSeq: 0 } };

/** Of the secret that the database was set up with, which before a restore need not be the configured one. */
async function secretCheckIn(database: RawDatabase): Promise<string> {
  for await (const { table, columns, rows } of database.read()) {
    if (table === "Installation") return String(rows[0]?.[columns.indexOf("secretCheck")]);
  }
  return "";
}

async function dump(config: Config, database: RawDatabase, file: string): Promise<void> {
  const secretCheck = await secretCheckIn(database);
  const fits = (secret: string | undefined) => secret !== undefined && secretCheckOf(secret) === secretCheck;
  const generated = findSecret({ ...config, secret: undefined });
  const header: BackupHeader = {
    type: "countersign-backup",
    format: await database.format(),
    takenAt: Date.now(),
    secretCheck,
    ...(!fits(config.secret) && fits(generated) && { secret: generated }),
  };
  await writeBackup(file, header, database.read());
}

/** Safe while the server runs. Open the store first, which checks the secret. */
export async function backUp(config: Config, file: string): Promise<void> {
  // Typing "backup" for "restore" must not destroy the one good copy.
  if (existsSync(file))
    throw new Refusal("conflict", `${file} exists already. Choose another name, or remove it first.`);
  if (!existsSync(dirname(file))) throw new Refusal("not_found", `There is no folder ${dirname(file)}.`);
  await withRaw(config, (database) => dump(config, database, file));
}

/**
 * Puts a backup in the database's place, marked so that no server runs anything in it before `finishRestore` has.
 * Answers with the file where whatever was there before is kept.
 */
export async function restoreBackup(config: Config, file: string): Promise<string | undefined> {
  const { header, chunks } = await readBackup(file);
  const secret = config.secret ?? header.secret ?? findSecret(config);
  if (!secret || secretCheckOf(secret) !== header.secretCheck) {
    throw new Refusal("invalid", "This backup was made under another secret. Set COUNTERSIGN_SECRET to that one.");
  }

  prepareDataFolder(config.dataFolder);
  return withRaw(config, async (database) => {
    await database.requireUnused();
    const kept =
      (await database.format()) > 0 ? join(config.dataFolder, `before-restore-${Date.now()}.backup`) : undefined;
    if (kept) await dump(config, database, kept);
    try {
      await database.replace(
        header.format,
        amended(chunks, { ...REINDEX, Installation: { behindSince: header.takenAt } }),
      );
    } catch (error) {
      if (kept && error instanceof Refusal) rmSync(kept);
      throw error;
    }
    if (!config.secret) writeFileSync(join(config.dataFolder, "secret"), `${secret}\n`, { mode: 0o600, flush: true });
    return kept;
  });
}

/** Copies a SQLite installation, which must be up to date and closed, into an empty PostgreSQL database. */
export function copyToPostgresql(config: Config, url: string): Promise<void> {
  return withRaw(config, (source) =>
    withRaw({ ...config, databaseUrl: url }, async (target) => {
      await source.requireUnused();
      await target.requireUnused();
      if ((await target.format()) > 0) {
        for await (const { table } of target.read()) {
          if (table !== "Installation")
            throw new Refusal("conflict", "That database already holds an installation. Give an empty one.");
        }
      }
      await target.replace(await source.format(), amended(source.read(), REINDEX));
    }),
  );
}
