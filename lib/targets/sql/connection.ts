import { sql } from "kysely";
import pLimit from "p-limit";
import { brand } from "../../core/brand";
import { shortDigest } from "../../core/digest";
import { Refusal } from "../../core/refusal";
import { shorten, storable } from "../../core/text";
import { perStore, type Store } from "../../store/store";
import { openSecret } from "../../workspace/secrets";
import type { Snapshot } from "../../workspace/snapshot";
import { CONNECTIONS, type Db, type Dialect, type Fault } from "./dialect";

/** Past this many waiting, a caller is told to come back rather than kept. */
const LONGEST_QUEUE = 200;

export interface Session {
  db: Db;
  dialect: Dialect;
  /** Stands for which database this is. A new user or password leaves it the same. */
  address: string;
}

/** A database's error, with a message that holds nothing of the connection string. */
export class SqlFault extends Error {
  /** It came in answer to the COMMIT, so only the receipt can say what happened. */
  mayHaveCommitted = false;

  constructor(
    readonly fault: Fault,
    message: string,
  ) {
    super(message);
  }
}
brand(SqlFault, "SqlFault");

export class Connection {
  private readonly gate = pLimit(CONNECTIONS);

  constructor(
    private readonly name: string,
    readonly dialect: Dialect,
    private readonly address: string,
  ) {}

  read<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    return this.transact("read", work);
  }

  /** Commits when `work` returns, and rolls back when it throws. */
  write<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    return this.transact("write", work);
  }

  private async transact<Result>(mode: "read" | "write", work: (session: Session) => Promise<Result>): Promise<Result> {
    if (this.gate.pendingCount >= LONGEST_QUEUE) throw new SqlFault("busy", `Target ${this.name} is busy.`);
    const { dialect } = this;
    let isCommitting = false;
    const attempt = async (db: Db) => {
      try {
        for (const statement of dialect.begin[mode]) await sql.raw(statement).execute(db);
        const result = await work({ db, dialect, address: this.address });
        isCommitting = mode === "write";
        await sql.raw(isCommitting ? "COMMIT" : "ROLLBACK").execute(db);
        return result;
      } catch (error) {
        // If this fails too, the connection is gone, and the transaction with it.
        await sql`ROLLBACK`.execute(db).catch(() => {});
        throw error;
      }
    };
    try {
      return await this.gate(() => dialect.db.connection().execute(attempt));
    } catch (error) {
      const known = this.explain(error);
      if (known instanceof SqlFault) known.mayHaveCommitted = isCommitting;
      throw known;
    }
  }

  /** Turns a driver's error into a `SqlFault`. Refusals, and faults in our own code, pass through. */
  explain(error: unknown): unknown {
    if (
      !(error instanceof Error) ||
      error instanceof Refusal ||
      error instanceof SqlFault ||
      error instanceof TypeError
    )
      return error;
    const fault = this.dialect.faultOf(error);
    if (fault === "busy") return new SqlFault(fault, `Target ${this.name} is busy: a lock or a statement timed out.`);
    // A message about connecting may name the host and the user; its code cannot.
    if (fault === "unreachable") {
      return new SqlFault(fault, `Target ${this.name} cannot be reached${"code" in error ? ` (${error.code})` : ""}.`);
    }
    const message = error.message
      .replace(/^Duplicate entry '.*' for/s, "Duplicate entry for")
      .replace(/ to user '.*?'@'.*?'/, "");
    return new SqlFault(fault, `${storable(shorten(message, 500))}.`);
  }
}

const connectionsOf = perStore("sql-connections", (store) => {
  const connections = new Map<string, { sealed: string; opened: Promise<Connection> }>();
  store.onClose.push(
    async () => void (await Promise.all([...connections.values()].map(({ opened }) => close(opened)))),
  );
  return connections;
});

function close(opened: Promise<Connection>): Promise<void> {
  return opened.then(({ dialect }) => dialect.db.destroy()).catch(() => {});
}

/** One pool for each target, so a slow one holds up no other. It is replaced when its secret is. */
export function connectionTo(store: Store, snapshot: Snapshot, name: string, secret: string): Promise<Connection> {
  const key = `${snapshot.id} ${name}`;
  const sealed = snapshot.secrets.get(secret) ?? "";
  const kept = connectionsOf(store).get(key);
  if (kept?.sealed === sealed) return kept.opened;
  if (kept) void close(kept.opened);
  const url = openSecret(store, snapshot, secret);
  const address = shortDigest(url?.replace(/^\w+:(\/\/([^/]*@)?)?|\?.*/g, "") ?? "");
  const opened = dialectFor(store, url, secret).then((dialect) => new Connection(name, dialect, address));
  connectionsOf(store).set(key, { sealed, opened });
  return opened;
}

/** Drivers are loaded on first use, since most installations need one at most. */
async function dialectFor(store: Store, url: string | undefined, secret: string): Promise<Dialect> {
  if (url === undefined) {
    throw new Refusal(
      "unavailable",
      `Secret ${secret} is not set. An operator sets it with "countersign secret set ${secret}".`,
    );
  }
  try {
    if (/^postgres(ql)?:\/\//.test(url)) return (await import("./dialects/postgres")).postgres(url);
    if (/^(mysql|mariadb):\/\//.test(url)) return (await import("./dialects/mysql")).mysql(url);
    if (url.startsWith("file:")) return (await import("./dialects/sqlite")).sqlite(url, store.config.root);
  } catch (error) {
    // The error of a malformed URL quotes it.
    if (error instanceof Refusal) throw error;
  }
  throw new Refusal("unavailable", `Secret ${secret} must be a postgres://, mysql:// or file: address.`);
}
