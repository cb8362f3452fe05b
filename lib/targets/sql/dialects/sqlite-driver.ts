import { type ChildProcess, fork } from "node:child_process";
import { join } from "node:path";
import { type CompiledQuery, type DatabaseConnection, DummyDriver, type QueryResult } from "kysely";
import { type Json, numberAsWritten } from "../../../core/json/value";
import { SECOND } from "../../../core/time";
import { LOCK_TIMEOUT_SECONDS, STATEMENT_TIMEOUT_SECONDS } from "../dialect";
import { binaryText } from "../values";

type Value = string | number | bigint | Uint8Array | null;
type Reply = { rows: Record<string, Value>[]; changes?: number } | { error: { code: string; message: string } };

function exactly(value: Value): Json {
  if (value instanceof Uint8Array) return binaryText(value);
  if (typeof value === "bigint") return numberAsWritten(String(value));
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
}

class ProcessConnection implements DatabaseConnection {
  private settle: (reply: Reply) => void = () => {};

  constructor(readonly child: ChildProcess) {
    const lost = () => this.settle({ error: { code: "PROCESS_ENDED", message: "The connection was lost" } });
    child
      .on("message", (reply: Reply) => this.settle(reply))
      .on("error", lost)
      .on("exit", lost);
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    const deadline = setTimeout(() => this.child.kill("SIGKILL"), STATEMENT_TIMEOUT_SECONDS * SECOND);
    const reply = await new Promise<Reply>((resolve) => {
      this.settle = resolve;
      this.child.send({ sql, parameters });
    });
    clearTimeout(deadline);
    if ("error" in reply) throw Object.assign(new Error(reply.error.message), { code: reply.error.code });
    const rows = reply.rows.map((row) =>
      Object.fromEntries(Object.entries(row).map(([name, value]) => [name, exactly(value)])),
    );
    return { rows: rows as Row[], numAffectedRows: BigInt(reply.changes ?? 0) };
  }

  streamQuery(): never {
    throw new Error("SQLite targets are not streamed");
  }
}

/**
 * Gives each connection a process of its own. Transactions are begun and ended in plain SQL, so none are
 * handled here.
 */
export class ProcessDriver extends DummyDriver {
  private readonly idle: ProcessConnection[] = [];

  constructor(
    private readonly root: string,
    private readonly file: string,
  ) {
    super();
  }

  override async acquireConnection(): Promise<DatabaseConnection> {
    const kept = this.idle.pop();
    if (kept) return kept.child.connected ? kept : this.acquireConnection();
    const script = join(this.root, "lib/targets/sql/dialects/sqlite-process.js");
    const options = [this.file, String(LOCK_TIMEOUT_SECONDS * SECOND)];
    return new ProcessConnection(
      fork(script, options, { serialization: "advanced", execArgv: [], stdio: ["ignore", "ignore", "inherit", "ipc"] }),
    );
  }

  override async releaseConnection(connection?: DatabaseConnection): Promise<void> {
    if (connection instanceof ProcessConnection) this.idle.push(connection);
  }

  override async destroy(): Promise<void> {
    for (const { child } of this.idle.splice(0)) child.kill();
  }
}
