import { sql } from "kysely";
import { stringifyJson } from "../../core/json/stringify";
import { fieldOf, isObject, type Json, type JsonObject } from "../../core/json/value";
import type { Finding } from "../../core/lifecycle/finding";
import type { Policy, Recheck } from "../../core/policy/rule";
import type { NamedQuery } from "../../core/targets/named-query";
import { parseNamedQuery } from "../../core/targets/named-query";
import type { ReadEvidence } from "../../core/targets/staging";
import { plural } from "../../core/text";
import type { Subject } from "../target";
import type { Session } from "./connection";
import type { Sql } from "./dialect";
import { misconfigured } from "./table";

const CONTEXT_ROWS = 100;

function parsed(source: string): NamedQuery {
  const query = parseNamedQuery(source);
  if (!query) throw misconfigured("A query in the settings is not one SELECT statement.");
  return query;
}

/** Runs a query that an Admin wrote. A list becomes several parameters, for use in `IN (:ids)`. */
async function run(
  { db, dialect }: Session,
  query: NamedQuery,
  values: JsonObject,
  limit: number,
): Promise<JsonObject[]> {
  const parameter = (value: Json): Sql => {
    if (Array.isArray(value)) return value.length > 0 ? sql.join(value.map(parameter)) : sql`NULL`;
    return dialect.parameter(isObject(value) ? stringifyJson(value) : value);
  };
  const texts = query.hasLimit ? query.texts : query.texts.with(-1, `${query.texts.at(-1)} LIMIT ${limit}`);
  const parts = texts.flatMap((text, index) => {
    const name = query.names[index];
    return name === undefined ? [sql.raw(text)] : [sql.raw(text), parameter(fieldOf(values, name) ?? null)];
  });
  const { rows } = await sql<JsonObject>`${sql.join(parts, sql``)}`.execute(db);
  return rows.slice(0, limit).map((row) => ({ ...row }));
}

/** The server's own values come last, so that no field of an action can stand in for them. */
function valuesOf({ envelope, tenant, principal }: Subject, recordId: Json = null): JsonObject {
  return { ...envelope.action, tenant, principal, record_id: recordId };
}

export function runQuery(session: Session, source: string, subject: Subject, limit: number): Promise<JsonObject[]> {
  return run(session, parsed(source), valuesOf(subject), limit);
}

export async function readContext(
  session: Session,
  queries: Record<string, string>,
  subject: Subject,
): Promise<ReadEvidence[]> {
  const evidence: ReadEvidence[] = [];
  for (const [name, query] of Object.entries(queries)) {
    const rows = await runQuery(session, query, subject, CONTEXT_ROWS + 1);
    const summary =
      rows.length > CONTEXT_ROWS ? `The first ${CONTEXT_ROWS} rows; there are more` : plural(rows.length, "row");
    evidence.push({ name, summary, rows: rows.slice(0, CONTEXT_ROWS) });
  }
  return evidence;
}

/** On a server-side target these are the staged rows' keys, so an agent cannot point a re-check at another record. */
function recordIdsOf({ envelope }: Subject, policy: Policy): Json[] {
  if (!policy.targets.has(envelope.target_system.name)) return [envelope.affected_record?.id ?? null];
  // Those of the first step's table: another table's keys would name other records.
  const rows = (envelope.changes ?? []).filter((change) => change.kind === "row");
  return rows.flatMap(({ table, key, by_cascade }) =>
    table === rows[0]?.table && !by_cascade ? [Object.values(key)[0] ?? null] : [],
  );
}

/** A re-check holds when its query answers true, for each record if it names `:record_id`. */
export async function answerRechecks(
  session: Session,
  rechecks: Recheck[],
  subject: Subject,
  policy: Policy,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { condition, source } of rechecks) {
    const settings = policy.sources.get(source ?? "");
    const written = settings?.kind === "sql" ? settings.conditions[condition] : undefined;
    const query = written === undefined ? undefined : parsed(written);
    let answer: Pick<Finding, "passed" | "detail"> = query
      ? { passed: true, detail: null }
      : { passed: null, detail: "The source does not know it." };
    for (const recordId of query?.names.includes("record_id") ? recordIdsOf(subject, policy) : [null]) {
      if (query && answer.passed) answer = verdictOf(await run(session, query, valuesOf(subject, recordId), 2));
    }
    findings.push({ condition, source, ...answer });
  }
  return findings;
}

function verdictOf(rows: JsonObject[]): Pick<Finding, "passed" | "detail"> {
  const values = rows.flatMap((row) => Object.values(row));
  const [value = null] = values;
  if (values.length <= 1 && (value === true || value === 1)) return { passed: true, detail: null };
  if (values.length <= 1 && (value === false || value === 0 || value === null)) {
    return { passed: false, detail: rows.length === 0 ? "Its query found no row." : null };
  }
  return { passed: null, detail: "Its query must answer one true or false." };
}
