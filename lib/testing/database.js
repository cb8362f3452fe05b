import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import pg from "pg";

const POSTGRES = process.env.COUNTERSIGN_TEST_POSTGRES;

export const provider = POSTGRES ? "postgresql" : "sqlite";

async function onPostgres(connectionString, statement) {
  const client = new pg.Client({ connectionString });
  await client.connect();
  try {
    return (await client.query(statement)).rows;
  } finally {
    await client.end();
  }
}

function onSqlite(file, sql) {
  const connection = new Sqlite(file);
  try {
    const statement = connection.prepare(sql);
    return statement.reader ? statement.all() : [statement.run()];
  } finally {
    connection.close();
  }
}

/** An empty installation's settings, on whichever database this run is for. */
export async function freshDatabase() {
  const folder = mkdtempSync(join(tmpdir(), "countersign-test-"));
  const name = `test_${randomBytes(6).toString("hex")}`;
  const url = POSTGRES ? new URL(name, POSTGRES).href : "";
  if (POSTGRES) await onPostgres(POSTGRES, `CREATE DATABASE ${name}`);
  return {
    name,
    folder,
    env: { COUNTERSIGN_DATA: join(folder, "data"), COUNTERSIGN_DATABASE_URL: url },
    /** SQL behind the product's back. */
    sql: async (statement) =>
      POSTGRES ? onPostgres(url, statement) : onSqlite(join(folder, "data", "countersign.db"), statement),
    async remove() {
      if (POSTGRES) await onPostgres(POSTGRES, `DROP DATABASE ${name} WITH (FORCE)`);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
