import type { Database, Db, Prisma, SqlValue } from "./database";

/** Well under both databases' limits on parameters. */
const ROWS_PER_STATEMENT = 500;

export function placeholders(count: number, each = "?"): string {
  return `${each},`.repeat(count).slice(0, -1);
}

/** A multi-row INSERT. Prisma's own `createMany` takes three times as long, and the writer is bound by it. */
export function rowInserter<Item>(
  table: Prisma.ModelName,
  columns: Record<string, (item: Item, database: Database) => SqlValue>,
  onConflict = "",
) {
  const getters = Object.values(columns);
  const into = `INSERT INTO "${table}" ("workspaceId",${Object.keys(columns).map((column) => `"${column}"`)}) VALUES`;
  const row = `(${placeholders(getters.length + 1)})`;

  return async (database: Database, db: Db, workspaceId: number, items: readonly Item[]): Promise<void> => {
    for (let start = 0; start < items.length; start += ROWS_PER_STATEMENT) {
      const chunk = items.slice(start, start + ROWS_PER_STATEMENT);
      const values: SqlValue[] = [];
      for (const item of chunk) {
        values.push(workspaceId);
        for (const get of getters) values.push(get(item, database));
      }
      await db.$executeRawUnsafe(database.sql(`${into} ${placeholders(chunk.length, row)} ${onConflict}`), ...values);
    }
  };
}
