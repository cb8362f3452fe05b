// One connection to a SQLite target. The driver is synchronous, so in the server's own process a slow query or a
// held lock would stop every request; and unlike a thread, a process can be ended in the middle of a query.
import Sqlite from "better-sqlite3";

const [file, timeout] = process.argv.slice(2);

/** @type {Sqlite.Database | undefined} */
let database;

process.on("message", (/** @type {{ sql: string, parameters: unknown[] }} */ { sql, parameters }) => {
  try {
    database ??= new Sqlite(file, { fileMustExist: true, timeout: Number(timeout) }).defaultSafeIntegers();
    const statement = database.prepare(sql);
    process.send?.(
      statement.reader ? { rows: statement.all(parameters) } : { rows: [], changes: statement.run(parameters).changes },
    );
  } catch (error) {
    const code = error instanceof Sqlite.SqliteError ? error.code : database ? "SQLITE_ERROR" : "SQLITE_CANTOPEN";
    process.send?.({ error: { code, message: error instanceof Error ? error.message : "" } });
  }
});
