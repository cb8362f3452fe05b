import { Refusal } from "../core/refusal";
import type { SqlValue } from "../store/database";
import { applyMigrations, migrationsFor, ownTables } from "../store/migrations";
import type { Chunk, RawDatabase } from "../store/raw/raw-database";

type Overrides = Record<string, Record<string, SqlValue>>;

async function* withOverrides(chunks: AsyncIterable<Chunk>, overrides: Overrides): AsyncGenerator<Chunk> {
  for await (const chunk of chunks) {
    for (const [column, value] of Object.entries(overrides[chunk.table] ?? {})) {
      for (const row of chunk.rows) row[chunk.columns.indexOf(column)] = value;
    }
    yield chunk;
  }
}

/** Replaces everything with rows of some format, and upgrades them, in one transaction. */
export async function replaceContents(
  database: RawDatabase,
  format: number,
  chunks: AsyncIterable<Chunk>,
  overrides: Overrides = {},
): Promise<void> {
  const migrations = migrationsFor(database.provider);
  if (format > migrations.length) {
    throw new Refusal("invalid", `This was written by a newer Countersign (format ${format}). Nothing was changed.`);
  }
  await database.changing(async () => {
    await database.drop(await ownTables(database));
    await applyMigrations(database, migrations.slice(0, format));
    // The search index is not copied, so it starts again from the first event.
    await database.load(withOverrides(chunks, { Workspace: { indexedSeq: 0 }, ...overrides }));
    await applyMigrations(database, migrations);
  });
}
