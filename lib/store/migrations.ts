import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../core/refusal";
import { packageRoot } from "./config";
import type { Provider } from "./database";

export const MIGRATION_TABLE = `CREATE TABLE IF NOT EXISTS "Migration" ("version" INTEGER NOT NULL PRIMARY KEY)`;
export const APPLIED_VERSION = `SELECT COALESCE(MAX("version"), 0) AS "version" FROM "Migration"`;

/** The SQL that takes a database from its version to this program's. Run it under a lock, in one transaction. */
export function migrationsAfter(applied: number, provider: Provider): string[] {
  const folder = join(packageRoot(), "prisma", "migrations", provider);
  const files = readdirSync(folder).sort();
  if (applied > files.length) {
    throw new Refusal(
      "unavailable",
      `This database was written by a newer Countersign (format ${applied}; this one reads up to ${files.length}), so upgrade Countersign to open it.`,
    );
  }
  return files
    .map((file, index) => `${readFileSync(join(folder, file), "utf8")}\nINSERT INTO "Migration" VALUES (${index + 1});`)
    .slice(applied);
}

/** The SQL that makes an empty database into one of this format. */
export function migrationsUpTo(format: number, provider: Provider): string[] {
  const later = migrationsAfter(format, provider).length;
  return [MIGRATION_TABLE, ...migrationsAfter(0, provider).slice(0, later === 0 ? undefined : -later)];
}
