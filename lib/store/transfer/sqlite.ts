import Sqlite from "better-sqlite3";
import { SECOND } from "../../core/time";
import type { SqlValue } from "../database";
import { placeholders } from "../insert-rows";
import { APPLIED_VERSION, migrationsUpTo } from "../migrations";
import { createSqliteFile, isBusy } from "../sqlite";
import type { RawDatabase } from "./chunk";
import { chunksOf, inCopyOrder, quoted, serverIsRunning } from "./chunk";

export function rawSqlite(folder: string): RawDatabase {
  const connection = new Sqlite(createSqliteFile(folder), { timeout: SECOND });
  const tables = (type = "table") =>
    connection
      .prepare<[string], string>(
        "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = ? AND name NOT LIKE 'sqlite%'",
      )
      .pluck()
      .all(type);

  return {
    format: async () =>
      tables().includes("Migration") ? Number(connection.prepare(APPLIED_VERSION).pluck().get()) : 0,

    async requireUnused() {
      try {
        // Kept until the connection closes, so no server can start meanwhile.
        connection.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
      } catch (error) {
        throw isBusy(error) ? serverIsRunning() : error;
      }
    },

    async *read() {
      connection.exec("BEGIN");
      try {
        for (const table of inCopyOrder(tables())) {
          const select = connection.prepare<[], SqlValue[]>(`SELECT * FROM ${quoted(table)}`).raw();
          const columns = select.columns().map(({ name }) => name);
          yield* chunksOf(table, columns, select.iterate());
        }
      } finally {
        connection.exec("COMMIT");
      }
    },

    async replace(format, chunks) {
      connection.exec("PRAGMA foreign_keys = OFF; PRAGMA synchronous = FULL; BEGIN IMMEDIATE");
      try {
        for (const table of [...tables("virtual"), ...tables()]) connection.exec(`DROP TABLE ${quoted(table)}`);
        for (const migration of migrationsUpTo(format, "sqlite")) connection.exec(migration);
        for await (const { table, columns, rows } of chunks) {
          const insert = connection.prepare(
            `INSERT INTO ${quoted(table)} (${columns.map(quoted)}) VALUES (${placeholders(columns.length)})`,
          );
          for (const row of rows) insert.run(row);
        }
        connection.exec("COMMIT");
      } finally {
        if (connection.inTransaction) connection.exec("ROLLBACK");
      }
    },

    close: async () => void connection.close(),
  };
}
