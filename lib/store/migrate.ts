import { rmSync } from "node:fs";
import { join } from "node:path";
import pRetry from "p-retry";
import { Refusal } from "../core/refusal";
import type { Config } from "./config";
import { log } from "./log";
import type { Migration } from "./migrations";
import { applyMigrations, formatOf, migrationsFor, pendingOn } from "./migrations";
import { isOutage } from "./outage";
import { dump } from "./raw/dump";
import { withRaw } from "./raw/open";
import type { RawDatabase } from "./raw/raw-database";

/** Creates the database, or brings it up to today's format in one transaction. */
export function migrate(config: Config, migrations?: Migration[]): Promise<void> {
  return pRetry(() => withRaw(config, (raw) => upgrade(config, raw, migrations ?? migrationsFor(raw.provider))), {
    // Nodes that start together find the database locked, or take each other for a server of the older release.
    shouldRetry: ({ error }) => isOutage(error) || (error instanceof Refusal && error.code === "conflict"),
    retries: 4,
    minTimeout: 20,
    randomize: true,
  });
}

async function upgrade(config: Config, database: RawDatabase, migrations: Migration[]): Promise<void> {
  const { length: pending } = await database.reading(() => pendingOn(database, migrations));
  if (pending === 0) return;
  // A node of the older release would fail in the middle of whatever it is doing.
  if (pending < migrations.length) await requireStopped(database);

  let backup: string | undefined;
  try {
    await database.changing(async () => {
      const format = await formatOf(database);
      if (format === migrations.length) return;
      if (format > 0 && database.provider === "sqlite") {
        backup = join(config.dataFolder, `before-upgrade-${Date.now()}.backup`);
        await dump(config, database, backup);
      }
      await applyMigrations(database, migrations);
    });
  } catch (error) {
    // The database is as it was, and a process manager that starts this again would fill the disk with copies.
    if (backup) rmSync(backup, { force: true });
    throw error;
  }
  if (pending < migrations.length) log.info({ format: migrations.length, backup }, "The database was upgraded");
}

async function requireStopped(database: RawDatabase): Promise<void> {
  await database.requireUnused().catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(
      "conflict",
      "This database needs upgrading, but an older server has it open: stop every node first.",
    );
  });
}
