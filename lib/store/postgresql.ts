import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { Refusal } from "../core/refusal";
import { type Database, TRANSACTION_LIMITS } from "./database";
import { PrismaClient } from "./generated/postgresql/client";
import type { PrismaClient as SharedClient } from "./generated/sqlite/client";
import { placeholders } from "./insert-rows";
import { log } from "./log";
import { APPLIED_VERSION, MIGRATION_TABLE, migrationsAfter } from "./migrations";

const CHANNEL = "countersign_events";
const CONNECT_TIMEOUT = 5_000;
const RECONNECT_DELAY = 1_000;
/** Well under the limit on parameters. */
const ROWS_PER_STATEMENT = 500;

export async function openPostgresql(connectionString: string): Promise<Database> {
  const options = { connectionString, connectionTimeoutMillis: CONNECT_TIMEOUT };
  await migrate(options);
  const client = new PrismaClient({ adapter: new PrismaPg({ ...options, max: 10 }) }) as unknown as SharedClient;
  let stopListening = async () => {};

  return {
    provider: "postgresql",
    read: client,
    transaction: (work) => client.$transaction(work, TRANSACTION_LIMITS),
    query: (db, statement, values) => db.$queryRawUnsafe(numbered(statement), ...values),
    async insert(db, { into, row, onConflict }, rows) {
      for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
        const some = rows.slice(start, start + ROWS_PER_STATEMENT);
        await db.$executeRawUnsafe(numbered(`${into} ${placeholders(some.length, row)} ${onConflict}`), ...some.flat());
      }
    },
    listSql: "SELECT json_array_elements_text(CAST(? AS json)) AS value",
    time: (instant) => new Date(instant).toISOString(),
    millisecondsSql: (time) => `floor(extract(epoch FROM ${time}) * 1000)::float8`,
    clockSql: "clock_timestamp()",
    notifySql: `pg_notify('${CHANNEL}', "id"::text)::text`,
    listen(onEvents) {
      stopListening = listen(options, onEvents);
    },
    async close() {
      await stopListening();
      await client.$disconnect();
    },
  };
}

function numbered(statement: string): string {
  let position = 0;
  return statement.replaceAll("?", () => `$${++position}`);
}

async function migrate(options: pg.ClientConfig): Promise<void> {
  let client: pg.Client | undefined;
  try {
    client = new pg.Client(options);
    await client.connect();
    await client.query("BEGIN");
    await client.query("SELECT pg_advisory_xact_lock(hashtext('countersign migrations'))");
    await client.query(MIGRATION_TABLE);
    const { rows } = await client.query<{ version: number }>(APPLIED_VERSION);
    for (const migration of migrationsAfter(rows[0]?.version ?? 0, "postgresql")) await client.query(migration);
    await client.query("COMMIT");
  } catch (error) {
    if (error instanceof Refusal || !(error instanceof Error)) throw error;
    const cause = error.message || ("code" in error ? error.code : error.name);
    throw new Refusal("unavailable", `Cannot open the database that COUNTERSIGN_DATABASE_URL names: ${cause}.`);
  } finally {
    await client?.end();
  }
}

/** Notifications only hurry readers along; whatever is missed while reconnecting, their poll finds. */
function listen(options: pg.ClientConfig, onEvents: (workspaceId: number) => void): () => Promise<void> {
  let client: pg.Client;
  let retry: NodeJS.Timeout | undefined;
  let stopped = false;

  function connect(): void {
    const current = new pg.Client(options);
    const giveUp = (error: unknown) => {
      if (!stopped) log.warn({ err: error }, "Lost the connection for notifications");
      void current.end();
    };
    current.on("notification", ({ payload }) => onEvents(Number(payload)));
    current.on("error", giveUp);
    current.once("end", () => {
      if (!stopped) retry = setTimeout(connect, RECONNECT_DELAY).unref();
    });
    current
      .connect()
      .then(() => current.query(`LISTEN ${CHANNEL}`))
      .catch(giveUp);
    client = current;
  }

  connect();
  return () => {
    stopped = true;
    clearTimeout(retry);
    return client.end();
  };
}
