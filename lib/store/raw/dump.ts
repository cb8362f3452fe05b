import type { Config } from "../config";
import { formatOf, ownTables } from "../migrations";
import { findSecret, secretCheckOf } from "../secret";
import type { BackupHeader } from "./backup-file";
import { writeBackup } from "./backup-file";
import type { Chunk, RawDatabase } from "./raw-database";

/** The search index is built again from the log, and a restore runs the migrations again. */
const NOT_COPIED = ["Search", "Migration"];

/** Others refer to these, in this order. */
const FIRST = ["Installation", "User", "Workspace", "Member"];

/** Every row of Countersign's own tables. Call it inside a transaction. */
export async function* allRows(database: RawDatabase): AsyncGenerator<Chunk> {
  const tables = (await ownTables(database)).filter((table) => !NOT_COPIED.includes(table));
  const order = new Set([...FIRST.filter((table) => tables.includes(table)), ...tables.sort()]);
  for (const table of order) yield* database.read(table);
}

/** Writes a backup of the database in whatever format it has. Call it inside a transaction. */
export async function dump(config: Config, database: RawDatabase, file: string): Promise<void> {
  // The database's own secret, which before a restore need not be the configured one.
  const [installation] = await database.select<{ secretCheck: string }>(`SELECT "secretCheck" FROM "Installation"`);
  const secretCheck = installation?.secretCheck ?? "";
  const fits = (secret: string | undefined) => secret !== undefined && secretCheckOf(secret) === secretCheck;
  const generated = findSecret({ ...config, secret: undefined });
  const header: BackupHeader = {
    type: "countersign-backup",
    format: await formatOf(database),
    takenAt: Date.now(),
    secretCheck,
    ...(!fits(config.secret) && fits(generated) && { secret: generated }),
  };
  await writeBackup(file, header, allRows(database));
}
