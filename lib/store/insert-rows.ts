import type { Database, Db, Prisma, SqlValue } from "./database";

export function placeholders(count: number, each = "?"): string {
  return `${each},`.repeat(count).slice(0, -1);
}

/** Inserts many rows. Prisma's own `createMany` takes several times as long, and the writer is bound by it. */
export function rowInserter<Item>(
  table: Prisma.ModelName,
  columns: Record<string, (item: Item, database: Database) => SqlValue>,
  onConflict = "",
) {
  const getters = Object.values(columns);
  const names = Object.keys(columns).map((column) => `"${column}"`);
  const statement = {
    into: `INSERT INTO "${table}" ("workspaceId",${names}) VALUES`,
    row: `(${placeholders(names.length + 1)})`,
    onConflict,
  };

  return (database: Database, db: Db, workspaceId: number, items: readonly Item[]): Promise<void> =>
    database.insert(
      db,
      statement,
      items.map((item) => [workspaceId, ...getters.map((get) => get(item, database))]),
    );
}
