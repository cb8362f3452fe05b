import pg from "pg";
import { batchesOf } from "../../core/batches";
import { iso } from "../../core/time";
import type { SqlValue } from "../database";
import { APPLICATION_NAME, cannotOpen, connectTo, millisecondsSql, named } from "../postgresql";
import type { Chunk, RawDatabase } from "./raw-database";
import { chunksOf, quoted, serverIsRunning } from "./raw-database";

const SCHEMA_LOCK = "SELECT pg_advisory_xact_lock(hashtext('countersign migrations'))";
const ROWS_AT_ONCE = 1_000;
const MARK = "'Countersign'";
const TABLES =
  "SELECT relname FROM pg_class WHERE relkind = 'r' AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())";

export async function rawPostgresql(url: string): Promise<RawDatabase> {
  const client = await connectTo({ connectionString: named(url, "countersign-maintenance") });
  const rowsOf = async (text: string, values: unknown[] = []): Promise<SqlValue[][]> =>
    (await client.query({ text, values, rowMode: "array" })).rows;

  async function transaction<Result>(begin: string, work: () => Promise<Result>): Promise<Result> {
    await client.query(begin);
    // If the work fails, closing the connection rolls it back.
    const result = await work();
    await client.query("COMMIT");
    return result;
  }

  async function columnsOf(table: string) {
    const rows = await rowsOf(
      "SELECT column_name, data_type FROM information_schema.columns WHERE table_schema = current_schema() AND table_name = $1 ORDER BY ordinal_position",
      [table],
    );
    return new Map(rows.map(([name, type]) => [String(name), String(type)]));
  }

  async function* read(table: string): AsyncGenerator<Chunk> {
    const columns = await columnsOf(table);
    const values = [...columns].map(([name, type]) => (isTime(type) ? millisecondsSql(quoted(name)) : quoted(name)));
    const sizes = [...columns].flatMap(([name, type]) =>
      type === "text" ? `COALESCE(octet_length(${quoted(name)}), 0)` : [],
    );
    // One cursor runs ahead with the rows' sizes, so that the other never fetches many large rows at once.
    await client.query(`SET LOCAL synchronize_seqscans = off;
      DECLARE sizes CURSOR FOR SELECT ${["0", ...sizes].join(" + ")} FROM ${quoted(table)};
      DECLARE everything CURSOR FOR SELECT ${values} FROM ${quoted(table)}`);
    for (;;) {
      const ahead = await rowsOf(`FETCH ${ROWS_AT_ONCE} FROM sizes`);
      if (ahead.length === 0) break;
      for (const { length } of batchesOf(ahead, ([bytes]) => Number(bytes), ROWS_AT_ONCE)) {
        yield* chunksOf(table, [...columns.keys()], await rowsOf(`FETCH ${length} FROM everything`));
      }
    }
    await client.query("CLOSE sizes; CLOSE everything");
  }

  async function load(chunks: AsyncIterable<Chunk>): Promise<void> {
    const loaded = new Map<string, Map<string, string>>();
    for await (const { table, columns, rows } of chunks) {
      const types = loaded.get(table) ?? (await columnsOf(table));
      loaded.set(table, types);
      const records = rows.map((row) =>
        Object.fromEntries(
          columns.map((name, index) => [
            name,
            isTime(types.get(name)) && row[index] !== null ? iso(Number(row[index])) : row[index],
          ]),
        ),
      );
      await client.query(
        `INSERT INTO ${quoted(table)} SELECT * FROM json_populate_recordset(NULL::${quoted(table)}, $1)`,
        [JSON.stringify(records)],
      );
    }

    const { rows: serials } = await client.query<{ table: string; column: string }>(
      `SELECT table_name AS "table", column_name AS "column" FROM information_schema.columns
       WHERE table_schema = current_schema() AND column_default LIKE 'nextval%'`,
    );
    for (const { table, column } of serials.filter((serial) => loaded.has(serial.table))) {
      const highest = `SELECT setval(pg_get_serial_sequence($1, $2), MAX(${quoted(column)})) FROM ${quoted(table)}`;
      await client.query(highest, [quoted(table), column]);
    }
    for (const table of loaded.keys()) await client.query(`ANALYZE ${quoted(table)}`);
  }

  return {
    provider: "postgresql",
    async requireUnused() {
      const nodes = await rowsOf(
        "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = $1",
        [APPLICATION_NAME],
      );
      if (nodes.length > 0) throw serverIsRunning();
    },
    reading: (work) => transaction("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", work),
    changing: (work) => transaction(`BEGIN; ${SCHEMA_LOCK}`, work),
    execute: async (script) => void (await client.query(script)),
    select: async (statement) => (await client.query(statement)).rows,
    tables: async () => (await rowsOf(TABLES)).flat().map(String),
    markedTables: async () =>
      (await rowsOf(`${TABLES} AND obj_description(oid, 'pg_class') = ${MARK}`)).flat().map(String),
    async mark(tables) {
      await client.query(tables.map((table) => `COMMENT ON TABLE ${quoted(table)} IS ${MARK};`).join(""));
    },
    async drop(tables) {
      if (tables.length > 0) await client.query(`DROP TABLE ${tables.map(quoted)}`);
    },
    read,
    load,
    explain: (error) => (error instanceof pg.DatabaseError ? cannotOpen(error) : error),
    close: () => client.end(),
  };
}

function isTime(type = ""): boolean {
  return type.startsWith("timestamp");
}
