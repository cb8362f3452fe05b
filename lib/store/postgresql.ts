import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { Refusal } from "../core/refusal";
import { type Database, sendableTime, TRANSACTION_LIMITS } from "./database";
import { PrismaClient } from "./generated/postgresql/client";
import type { PrismaClient as SharedClient } from "./generated/sqlite/client";
import { placeholders } from "./insert-rows";
import { log } from "./log";

export const APPLICATION_NAME = "countersign";

const CHANNEL = "countersign_events";
const CONNECT_TIMEOUT = 5_000;
const RECONNECT_DELAY = 1_000;
/** Well under the limit on parameters. */
const ROWS_PER_STATEMENT = 500;

/** Neither a database that has gone silent, nor a node that has frozen while it holds a lock, may hold others for good. */
const TIMEOUTS = { query_timeout: 60_000, idle_in_transaction_session_timeout: 20_000 };

export function millisecondsSql(time: string): string {
  return `floor(extract(epoch FROM ${time}) * 1000)::float8`;
}

/** A restore finds running nodes by their name, so it must win over one that the address gives. */
export function named(url: string, name: string): string {
  return `${url}${url.includes("?") ? "&" : "?"}application_name=${name}`;
}

export async function openPostgresql(url: string): Promise<Database> {
  const options = {
    connectionString: named(url, APPLICATION_NAME),
    connectionTimeoutMillis: CONNECT_TIMEOUT,
    keepAlive: true,
  };

  const client = new PrismaClient({
    adapter: new PrismaPg({ ...options, ...TIMEOUTS, max: 10 }),
  }) as unknown as SharedClient;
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
    time: (instant) => sendableTime(instant).toISOString(),
    millisecondsSql,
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

/** Its error says what went wrong, and never quotes the address, which holds a password. */
export function cannotOpen(error: unknown): unknown {
  if (error instanceof Refusal || !(error instanceof Error)) return error;
  const cause = error.message || ("code" in error ? error.code : error.name);
  return new Refusal("unavailable", `Cannot open the PostgreSQL database: ${cause}.`);
}

export async function connectTo(options: pg.ClientConfig): Promise<pg.Client> {
  try {
    const client = new pg.Client({ connectionTimeoutMillis: CONNECT_TIMEOUT, ...options });
    // A lost connection also fails the query under way, which is where it is dealt with.
    await client.on("error", () => {}).connect();
    return client;
  } catch (error) {
    throw cannotOpen(error);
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
