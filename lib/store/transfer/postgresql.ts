import { iso } from "../../core/time";
import type { SqlValue } from "../database";
import { APPLIED_VERSION, migrationsAfter, migrationsUpTo } from "../migrations";
import { APPLICATION_NAME, connectTo, MIGRATION_LOCK, millisecondsSql, named } from "../postgresql";
import type { RawDatabase } from "./chunk";
import { chunksOf, inCopyOrder, quoted, serverIsRunning } from "./chunk";

/** Few for the tables whose rows may be megabytes. */
const rowsAtOnce = (table: string) => (table === "Revision" || table === "Content" ? 50 : 1_000);

export async function rawPostgresql(url: string): Promise<RawDatabase> {
  const client = await connectTo({ connectionString: named(url, "countersign-transfer") });
  const rowsOf = async (text: string, values: unknown[] = []): Promise<SqlValue[][]> =>
    (await client.query({ text, values, rowMode: "array" })).rows;
  const tables = async () =>
    (await rowsOf("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")).flat().map(String);

  async function columnsOf(table: string) {
    const rows = await rowsOf(
      "SELECT column_name, data_type FROM information_schema.columns WHERE table_schema = current_schema() AND table_name = $1 ORDER BY ordinal_position",
      [table],
    );
    return new Map(rows.map(([name, type]) => [String(name), { isTime: String(type).startsWith("timestamp") }]));
  }

  /** The database may be shared with another program, whose tables are neither copied nor dropped. */
  async function ownTables() {
    const created = migrationsAfter(0, "postgresql").join("\n");
    return (await tables()).filter(
      (table) => table === "Migration" || created.includes(`CREATE TABLE ${quoted(table)}`),
    );
  }

  async function format() {
    return (await tables()).includes("Migration") ? Number((await rowsOf(APPLIED_VERSION))[0]?.[0]) : 0;
  }

  return {
    format,

    async requireUnused() {
      const nodes = await rowsOf(
        "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = $1",
        [APPLICATION_NAME],
      );
      if (nodes.length > 0) throw serverIsRunning();
    },

    async *read() {
      await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
      try {
        for (const table of inCopyOrder(await ownTables())) {
          const columns = await columnsOf(table);
          const values = [...columns].map(([name, { isTime }]) =>
            isTime ? millisecondsSql(quoted(name)) : quoted(name),
          );
          await client.query(`DECLARE everything CURSOR FOR SELECT ${values} FROM ${quoted(table)}`);
          for (;;) {
            const rows = await rowsOf(`FETCH ${rowsAtOnce(table)} FROM everything`);
            if (rows.length === 0) break;
            yield* chunksOf(table, [...columns.keys()], rows);
          }
          await client.query("CLOSE everything");
        }
      } finally {
        await client.query("COMMIT");
      }
    },

    async replace(target, chunks) {
      // Whatever goes wrong, closing the connection rolls it back.
      await client.query(`BEGIN; ${MIGRATION_LOCK}`);
      if ((await format()) > 0) await client.query(`DROP TABLE ${(await ownTables()).map(quoted)}`);
      for (const migration of migrationsUpTo(target, "postgresql")) await client.query(migration);

      const known = new Map<string, Awaited<ReturnType<typeof columnsOf>>>();
      for await (const { table, columns, rows } of chunks) {
        const types = known.get(table) ?? (await columnsOf(table));
        known.set(table, types);
        const records = rows.map((row) =>
          Object.fromEntries(
            columns.map((name, index) => [
              name,
              types.get(name)?.isTime && row[index] !== null ? iso(Number(row[index])) : row[index],
            ]),
          ),
        );
        await client.query(
          `INSERT INTO ${quoted(table)} SELECT * FROM json_populate_recordset(NULL::${quoted(table)}, $1)`,
          [JSON.stringify(records)],
        );
      }

      const serials = await rowsOf(
        "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = current_schema() AND column_default LIKE 'nextval%'",
      );
      for (const [table, column] of serials.map((row) => row.map(String)).filter(([name = ""]) => known.has(name))) {
        const from = quoted(table ?? "");
        await client.query(`SELECT setval(pg_get_serial_sequence($1, $2), MAX(${quoted(column ?? "")})) FROM ${from}`, [
          from,
          column,
        ]);
      }
      await client.query(`ANALYZE ${(await ownTables()).map(quoted)}; COMMIT`);
    },

    close: () => client.end(),
  };
}
