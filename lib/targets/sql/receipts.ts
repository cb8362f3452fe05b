import { sql } from "kysely";
import { parseStored } from "../../core/json/parse";
import { stringifyJson } from "../../core/json/stringify";
import type { Json } from "../../core/json/value";
import type { Ending } from "../../core/lifecycle/finish";
import { iso } from "../../core/time";
import type { Run } from "../target";
import { type Connection, type Session, SqlFault } from "./connection";
import { MOVED, type Plan } from "./plan";
import { misconfigured } from "./table";

const TOMBSTONE = "tombstone";

type Attempt = Pick<Run, "id" | "attempt" | "proposal" | "hash">;

function columnsFor({ longText }: Session["dialect"]): Record<string, string> {
  return {
    id: "varchar(36) NOT NULL PRIMARY KEY",
    outcome: "varchar(16) NOT NULL",
    attempt: "integer NOT NULL",
    proposal: "integer NOT NULL",
    hash: "varchar(71) NOT NULL",
    approver: longText,
    late_args: longText,
    result: longText,
    written: longText,
    created_at: "varchar(24) NOT NULL",
  };
}

export async function createReceiptTable({ db, dialect }: Session, table: string): Promise<boolean> {
  const wanted = Object.entries(columnsFor(dialect));
  const existing = await dialect.columnsOf(db, table);
  if (existing.length === 0) {
    const characters = dialect.longText === "longtext" ? "ENGINE = InnoDB CHARACTER SET utf8mb4" : "";
    await sql`CREATE TABLE ${sql.table(table)} (${sql.join(wanted.map(([name, type]) => sql`${sql.id(name)} ${sql.raw(type)}`))}) ${sql.raw(characters)}`.execute(
      db,
    );
    return true;
  }
  const isKeyed = existing.every(({ name, keyPosition }) => keyPosition > 0 === (name === "id"));
  if (isKeyed && wanted.every(([name]) => existing.some((column) => column.name === name))) return false;
  throw misconfigured(`Table ${table} exists, but is not a receipt table. Name another as audit_table.`);
}

async function insert({ db }: Session, table: string, run: Attempt, fields: Record<string, string>): Promise<void> {
  const row = {
    id: run.id,
    attempt: run.attempt,
    proposal: run.proposal,
    hash: run.hash,
    created_at: iso(Date.now()),
    ...fields,
  };
  await sql`INSERT INTO ${sql.table(table)} (${sql.join(Object.keys(row).map((name) => sql.id(name)))}) VALUES (${sql.join(Object.values(row))})`.execute(
    db,
  );
}

/** A tombstone stops the attempt that it was laid for and all before it. A later attempt takes its place. */
async function clearEarlierTombstone({ db }: Session, table: string, { id, attempt }: Attempt): Promise<void> {
  if (attempt > 1) {
    await sql`DELETE FROM ${sql.table(table)} WHERE id = ${id} AND outcome = ${TOMBSTONE} AND attempt < ${attempt}`.execute(
      db,
    );
  }
}

/** A commit's first write. Its primary key is what lets a revision run only once, whatever any node believes. */
export async function openReceipt(session: Session, table: string, run: Run): Promise<void> {
  await clearEarlierTombstone(session, table, run);
  await insert(session, table, run, {
    outcome: "committed",
    approver: run.approver,
    late_args: stringifyJson(run.lateArguments),
  });
}

export async function completeReceipt(
  { db }: Session,
  table: string,
  id: string,
  result: Json,
  written: Json,
): Promise<void> {
  await sql`UPDATE ${sql.table(table)} SET result = ${stringifyJson(result)}, written = ${stringifyJson(written)} WHERE id = ${id}`.execute(
    db,
  );
}

/**
 * It waits for a commit that is under way, and is refused as a duplicate if that one, or another tombstone,
 * got there.
 */
async function layTombstone(session: Session, table: string, run: Attempt): Promise<void> {
  await clearEarlierTombstone(session, table, run);
  await insert(session, table, run, { outcome: TOMBSTONE });
}

async function findReceipt({ db }: Session, table: string, id: string): Promise<Ending | undefined> {
  const { rows } = await sql<{
    result: string;
    written: string;
  }>`SELECT result, written FROM ${sql.table(table)} WHERE id = ${id} AND outcome <> ${TOMBSTONE}`.execute(db);
  return (
    rows[0] && {
      outcome: "succeeded",
      result: parseStored(rows[0].result),
      written: parseStored(rows[0].written),
      receipt: { table, id },
    }
  );
}

/** The receipt, if there is one. Only once a tombstone is in its place is it certain that there never will be. */
export async function settleByReceipt(
  connection: Connection,
  { receiptTable, address }: Plan,
  run: Attempt,
): Promise<Ending> {
  const look = () =>
    connection.read((session) => {
      if (session.address !== address) throw misconfigured(MOVED);
      return findReceipt(session, receiptTable, run.id);
    });
  const receipt = await look();
  if (receipt) return receipt;
  await connection
    .write((session) => layTombstone(session, receiptTable, run))
    .catch((error) => {
      if (!(error instanceof SqlFault && error.fault === "duplicate")) throw error;
    });
  return (
    (await look()) ?? {
      outcome: "rolled_back",
      reason: "The attempt was cut off, and the target has no receipt for it, so nothing ran.",
    }
  );
}
