import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../core/refusal";
import type { Config } from "../store/config";
import { formatOf } from "../store/migrations";
import { readBackup } from "../store/raw/backup-file";
import { dump } from "../store/raw/dump";
import { withRaw } from "../store/raw/open";
import { findSecret, prepareDataFolder, secretCheckOf } from "../store/secret";
import { replaceContents } from "./replace";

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
      (await formatOf(database)) > 0 ? join(config.dataFolder, `before-restore-${Date.now()}.backup`) : undefined;
    if (kept) await database.reading(() => dump(config, database, kept));
    try {
      await replaceContents(database, header.format, chunks, { Installation: { behindSince: header.takenAt } });
    } catch (error) {
      if (kept && error instanceof Refusal) rmSync(kept);
      throw error;
    }
    if (!config.secret) writeFileSync(join(config.dataFolder, "secret"), `${secret}\n`, { mode: 0o600, flush: true });
    return kept;
  });
}
