import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../core/digest";
import { Refusal } from "../core/refusal";
import { packageRoot } from "./config";
import type { Provider } from "./database";
import { firstMigrationOn } from "./formats/from-format-1";
import { writtenByNewer } from "./formats/upgrade";
import type { RawDatabase } from "./raw/raw-database";

export interface Migration {
  name: string;
  checksum: string;
  sql: string;
}

/** A row of the table Migration. */
interface Applied extends Omit<Migration, "sql"> {
  version: number;
  /** JSON: Countersign's tables once it had run. Backups go by this, since PostgreSQL may hold other programs' too. */
  tables: string;
}

/** In order, so that the nth takes a database to format n. */
export function migrationsFor(provider: Provider): Migration[] {
  const folder = join(packageRoot(), "prisma", "migrations", provider);
  return readdirSync(folder)
    .filter((file) => file.endsWith(".sql"))
    .sort()
    .map((file) => {
      // Git may check it out with other line endings.
      const sql = readFileSync(join(folder, file), "utf8").replaceAll("\r\n", "\n");
      return { name: file.slice(0, -".sql".length), checksum: sha256(sql), sql };
    });
}

async function appliedTo(database: RawDatabase): Promise<Applied[]> {
  if (!(await database.tables()).includes("Migration")) return [];
  const rows = await database.select<Applied>(`SELECT * FROM "Migration" ORDER BY "version"`);
  return rows.map((row) => (row.version === 1 && !row.name ? firstMigrationOn(database.provider) : row));
}

/** How many migrations it has had; 0 when it is empty. */
export async function formatOf(database: RawDatabase): Promise<number> {
  return (await appliedTo(database)).at(-1)?.version ?? 0;
}

export async function ownTables(database: RawDatabase): Promise<string[]> {
  const last = (await appliedTo(database)).at(-1);
  return last ? ["Migration", ...JSON.parse(last.tables)] : [];
}

/** The migrations that a database has yet to have. Refuses one whose past is not the start of this list. */
export async function pendingOn(database: RawDatabase, migrations: Migration[]): Promise<Migration[]> {
  const applied = await appliedTo(database);
  const format = applied.at(-1)?.version ?? 0;
  if (format > migrations.length) throw writtenByNewer(format);
  const edited = applied.find(({ version, checksum }) => migrations[version - 1]?.checksum !== checksum);
  if (edited) {
    throw new Refusal(
      "unavailable",
      `Migration ${edited.name} is not the one that this database had, so open it with the Countersign that last did, or restore a backup.`,
    );
  }
  return migrations.slice(format);
}

/** Takes a database through the rest of these migrations. Call it inside `changing`. */
export async function applyMigrations(database: RawDatabase, migrations: Migration[]): Promise<void> {
  const applied = await appliedTo(database);
  const own = await ownTables(database);
  // An older release that restores a backup drops only the tables that it knows.
  await database.drop((await database.markedTables()).filter((table) => !own.includes(table)));
  const others = (await database.tables()).filter((table) => !own.includes(table));
  for (const { name, checksum, sql } of await pendingOn(database, migrations)) {
    await database.execute(sql);
    const tables = (await database.tables()).filter((table) => table !== "Migration" && !others.includes(table));
    await database.mark(tables);
    applied.push({ version: applied.length + 1, name, checksum, tables: JSON.stringify(tables.sort()) });
  }

  // Made anew, since format 1 had only its first column. That release reads it, and so refuses a newer database.
  const literal = (text: string) => `'${text.replaceAll("'", "''")}'`;
  const rows = applied.map(
    ({ version, name, checksum, tables }) => `(${version}, ${[name, checksum, tables].map(literal)})`,
  );
  await database.execute(`DROP TABLE IF EXISTS "Migration";
    CREATE TABLE "Migration" ("version" INTEGER NOT NULL PRIMARY KEY, "name" TEXT, "checksum" TEXT, "tables" TEXT);
    INSERT INTO "Migration" VALUES ${rows}`);
}
