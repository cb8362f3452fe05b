import { sql } from "kysely";
import type { Json } from "../../core/json/value";
import type { Finding } from "../../core/lifecycle/finding";
import type { Ending } from "../../core/lifecycle/finish";
import type { Recheck } from "../../core/policy/rule";
import { Refusal, refuseField } from "../../core/refusal";
import type { Staging } from "../../core/targets/staging";
import { SECOND } from "../../core/time";
import type { TargetContext } from "../kind";
import type { Applied, OutsideTarget, Run, Subject } from "../target";
import { castLateArguments, commit } from "./commit";
import type { Session } from "./connection";
import { connectionTo, SqlFault } from "./connection";
import type { Cells } from "./dialect";
import { guard, unchangedFinding } from "./guard";
import { invert } from "./invert";
import { MOVED, readPlan, sealPlan } from "./plan";
import { answerRechecks } from "./queries";
import { createReceiptTable, settleByReceipt } from "./receipts";
import type { SqlCapability, SqlSettings } from "./settings";
import { stepsOf } from "./settings";
import { checkCapability, stage } from "./stage";
import { withoutRows } from "./staging";
import { Table } from "./table";

const leftOutOf = (previous: string | undefined) => (previous ? readPlan(previous).leftOut : []);

/** PostgreSQL, MySQL, MariaDB and SQLite. It can be changed only through the capabilities that name it. */
export class SqlTarget implements OutsideTarget {
  /** Short, because taking over is always safe: the receipt decides, and waits for a commit that is under way. */
  readonly lease = 5 * SECOND;

  constructor(private readonly context: TargetContext<SqlSettings, SqlCapability>) {}

  async prepare(): Promise<string[]> {
    const report: string[] = [];
    const capabilities = [...this.context.capabilities];
    await this.use("write", async (session) => {
      for (const [name, capability] of capabilities) {
        await checkCapability(session, capability);
        for (const { table, operation } of stepsOf(capability)) {
          // A commit locks its rows, which takes a right that reading and deleting do not.
          if (operation !== "insert")
            await (await Table.open(session, table)).select(sql`1 = 0`, session.dialect.forUpdate);
        }
        const tables = [...new Set(stepsOf(capability).map(({ table }) => table))];
        report.push(`Capability ${name} fits ${tables.length > 1 ? "tables" : "table"} ${tables.join(", ")}.`);
      }
    });
    for (const table of new Set(capabilities.map(([, { audit_table }]) => audit_table))) {
      const isNew = await this.use("write", (session) => createReceiptTable(session, table));
      report.push(`Receipt table ${table} ${isNew ? "was created" : "is in place"}.`);
    }
    return report;
  }

  async stage(subject: Subject, previous?: string): Promise<Staging> {
    const capability = this.capabilityFor(subject);
    if (!capability) throw new Error("Only a capability can be staged");
    return this.use("read", (session) => stage(session, capability, subject, leftOutOf(previous)), "invalid");
  }

  invert(
    { sealed, written, title }: { sealed: string; written: Json; title: string },
    previous?: string,
  ): Promise<Staging> {
    return this.use("read", (session) =>
      invert(session, readPlan(sealed), written as Cells[], {
        title,
        leftOut: leftOutOf(previous),
        ignore: this.ignore,
      }),
    );
  }

  leaveOut(staging: Staging, positions: ReadonlySet<number>): Staging {
    return withoutRows(staging, positions);
  }

  leftOut(sealed: string): string[] {
    return [...new Set(leftOutOf(sealed).map(({ name }) => name))];
  }

  putBack(sealed: string, names: ReadonlySet<string>): string {
    const plan = readPlan(sealed);
    return sealPlan({ ...plan, leftOut: plan.leftOut.filter(({ name }) => !names.has(name)) });
  }

  async recheck(sealed: string) {
    const plan = readPlan(sealed);
    return this.use("read", async (session) => {
      if (session.address !== plan.address) {
        return { finding: { ...unchangedFinding([]), passed: false, detail: MOVED }, drift: [] };
      }
      const { drift } = await guard(session, plan, { lock: false, ignore: this.ignore });
      return { finding: unchangedFinding(drift), drift };
    });
  }

  answer(rechecks: Recheck[], subject: Subject): Promise<Finding[]> {
    return this.use("read", (session) => answerRechecks(session, rechecks, subject, this.context.snapshot.policy));
  }

  async probe({ sealed, lateArguments, envelope }: Pick<Run, "sealed" | "lateArguments" | "envelope">): Promise<void> {
    const types = this.capabilityFor({ envelope })?.late_args ?? {};
    const steps = Object.keys(types).length > 0 ? readPlan(sealed).steps : [];
    await this.use("read", async (session) => {
      for (const step of steps) await castLateArguments(session, step, lateArguments);
    });
  }

  async apply(run: Run): Promise<Applied> {
    const { policy } = this.context.snapshot;
    const findings: Finding[] = [];
    try {
      const connection = await this.connection();
      return {
        findings,
        ending: await connection.write((session) =>
          commit(
            session,
            readPlan(run.sealed),
            run,
            { policy, returns: this.capabilityFor(run)?.returns, ignore: this.ignore },
            findings,
          ),
        ),
      };
    } catch (error) {
      if (error instanceof Refusal) {
        return {
          findings,
          ending: "ending" in error ? (error.ending as Ending) : { outcome: "failed", reason: error.message },
        };
      }
      if (!(error instanceof SqlFault)) throw error;
      const mayPass = error.fault === "busy" || error.fault === "unreachable";
      const ifRolledBack: Ending = { outcome: mayPass ? "rolled_back" : "failed", reason: error.message };
      // With no finding yet, a duplicate was the receipt itself: another attempt, or a tombstone, came first.
      const lostTheReceipt = error.fault === "duplicate" && findings.length === 0;
      if (!lostTheReceipt && !error.mayHaveCommitted) return { findings, ending: ifRolledBack };
      const ending = await this.recover(run);
      if (ending === "running")
        return { findings, ending: { outcome: "unknown", reason: error.message, next: "read_receipt" } };
      return { findings, ending: ending.outcome === "rolled_back" && !lostTheReceipt ? ifRolledBack : ending };
    }
  }

  async recover(run: Pick<Run, "id" | "attempt" | "proposal" | "hash" | "sealed">): Promise<Ending | "running"> {
    try {
      return await settleByReceipt(await this.connection(), readPlan(run.sealed), run);
    } catch (error) {
      if (!(error instanceof SqlFault || error instanceof Refusal)) throw error;
      if (error instanceof SqlFault && error.fault === "busy") return "running";
      return {
        outcome: "unknown",
        reason: `Its receipt cannot be read yet, and the server keeps trying. ${error.message}`,
        next: "read_receipt",
      };
    }
  }

  /** As the settings are now, so that ignoring a column also frees what is already waiting. */
  private get ignore(): readonly string[] {
    return this.context.settings.ignore ?? [];
  }

  private capabilityFor({ envelope }: Pick<Subject, "envelope">): SqlCapability | undefined {
    return this.context.capabilities.get(envelope.target_system.operation);
  }

  private connection() {
    const { store, snapshot, name, settings } = this.context;
    return connectionTo(store, snapshot, name, settings.secret);
  }

  /** For work that decides no outcome: any fault of the database is simply a refusal. */
  private async use<Result>(
    mode: "read" | "write",
    work: (session: Session) => Promise<Result>,
    ifRefused: "invalid" | "unavailable" = "unavailable",
  ) {
    try {
      return await (await this.connection())[mode](work);
    } catch (error) {
      if (!(error instanceof SqlFault)) throw error;
      if (error.fault === "busy" || error.fault === "unreachable") {
        throw new Refusal("unavailable", error.message, { retryAfterSeconds: 5 });
      }
      throw refuseField("", `Target ${this.context.name} refused: ${error.message}`, ifRefused);
    }
  }
}
