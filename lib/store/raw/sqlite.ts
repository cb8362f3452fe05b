import Sqlite from "better-sqlite3";
import { Refusal } from "../../core/refusal";
import type { SqlValue } from "../database";
import { placeholders } from "../insert-rows";
import { cannotWrite } from "../secret";
import { BUSY_TIMEOUT, createSqliteFile, isBusy, oneAtATime } from "../sqlite";
import type { RawDatabase } from "./raw-database";
import { chunksOf, quoted, serverIsRunning } from "./raw-database";

/** Long enough for a command to finish with the database. A server never does. */
const WAIT_UNTIL_UNUSED = 250;

/** With foreign keys on, dropping a table in order to rebuild it would delete every row that refers to it. */
const BEGIN_CHANGE = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE";

export function rawSqlite(folder: string): RawDatabase {
  const file = createSqliteFile(folder);

  function explain(error: unknown): unknown {
    if (!(error instanceof Sqlite.SqliteError) || isBusy(error)) return error;
    if (/READONLY|CANTOPEN/.test(error.code)) return cannotWrite(folder);
    return new Refusal("unavailable", `Cannot open ${file}: ${error.message}.`);
  }

  let connection: Sqlite.Database;
  try {
    connection = new Sqlite(file, { timeout: BUSY_TIMEOUT });
  } catch (error) {
    throw explain(error);
  }

  async function transaction<Result>(begin: string, work: () => Promise<Result>): Promise<Result> {
    connection.exec(begin);
    try {
      const result = await work();
      connection.exec("COMMIT");
      return result;
    } finally {
      if (connection.inTransaction) connection.exec("ROLLBACK");
    }
  }

  function requireForeignKeys(): void {
    const broken = connection.prepare<[], { table: string }>("PRAGMA foreign_key_check").get();
    if (!broken) return;
    throw new Refusal(
      "unavailable",
      `Nothing was changed, because a row of ${broken.table} would refer to a missing one.`,
    );
  }

  return {
    provider: "sqlite",
    async requireUnused() {
      try {
        // The lock is kept until the connection closes, so no server can start meanwhile.
        connection.exec(`PRAGMA busy_timeout = ${WAIT_UNTIL_UNUSED}; PRAGMA schema_version`);
        connection.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
      } catch (error) {
        throw isBusy(error) ? serverIsRunning() : error;
      }
    },
    reading: (work) => transaction("BEGIN", work),
    changing: (work) =>
      oneAtATime(() =>
        transaction(BEGIN_CHANGE, async () => {
          const result = await work();
          requireForeignKeys();
          return result;
        }),
      ),
    execute: async (script) => void connection.exec(script),
    select: async <Row>(statement: string) => connection.prepare<[], Row>(statement).all(),
    tables: async () =>
      connection
        .prepare<[], string>(
          "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type IN ('table', 'virtual') AND name NOT LIKE 'sqlite%'",
        )
        .pluck()
        .all(),
    // The file is Countersign's alone, and a restore by any release empties it.
    markedTables: async () => [],
    mark: async () => {},
    async drop(tables) {
      for (const table of tables) connection.exec(`DROP TABLE ${quoted(table)}`);
    },
    async *read(table) {
      const select = connection.prepare<[], SqlValue[]>(`SELECT * FROM ${quoted(table)}`).raw();
      const columns = select.columns().map(({ name }) => name);
      yield* chunksOf(table, columns, select.iterate());
    },
    async load(chunks) {
      for await (const { table, columns, rows } of chunks) {
        const insert = connection.prepare(
          `INSERT INTO ${quoted(table)} (${columns.map(quoted)}) VALUES (${placeholders(columns.length)})`,
        );
        for (const row of rows) insert.run(row);
      }
    },
    explain,
    close: async () => void connection.close(),
  };
}
