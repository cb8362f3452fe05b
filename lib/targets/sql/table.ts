import { sql } from "kysely";
import type { Json, JsonObject } from "../../core/json/value";
import { Refusal, refuseField } from "../../core/refusal";
import type { Session } from "./connection";
import type { Cell, Cells, Column, Sql } from "./dialect";
import { shown, toCell } from "./values";

/** Within every database's limit on parameters. */
const PARAMETERS_PER_STATEMENT = 5_000;

export function* chunksOf<Item>(items: readonly Item[], parametersEach: number): Generator<Item[]> {
  const size = Math.max(1, Math.floor(PARAMETERS_PER_STATEMENT / parametersEach));
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

export const misconfigured = (message: string) => new Refusal("unavailable", message, { retryAfterSeconds: 60 });

/** One table within one transaction. Names reach SQL only as quoted identifiers, and values only as parameters. */
export class Table {
  readonly keys: Column[];
  readonly id: Sql;

  private constructor(
    readonly session: Session,
    readonly name: string,
    readonly columns: Column[],
  ) {
    this.keys = columns.filter((column) => column.keyPosition > 0).sort((a, b) => a.keyPosition - b.keyPosition);
    this.id = sql.table(name);
  }

  static async open(session: Session, name: string): Promise<Table> {
    const table = new Table(session, name, await session.dialect.columnsOf(session.db, name));
    if (table.columns.length === 0) throw misconfigured(`The target has no table ${name}.`);
    if (table.keys.length === 0) {
      throw misconfigured(`Table ${name} has no primary key, so its rows cannot be told apart.`);
    }
    return table;
  }

  column(name: string): Column {
    const column = this.columns.find((one) => one.name === name);
    if (!column) throw misconfigured(`Table ${this.name} has no column ${name}.`);
    return column;
  }

  keyOf(row: Cells): string {
    return JSON.stringify(this.keys.map(({ name }) => row[name]));
  }

  value(cell: Cell | undefined, column: Column): Sql {
    return cell === null || cell === undefined ? sql`NULL` : this.session.dialect.bind(cell, column);
  }

  show(row: Cells, names: readonly string[]): JsonObject {
    return Object.fromEntries(
      names.map((name) => [name, shown(this.session.dialect, row[name] ?? null, this.column(name))]),
    );
  }

  /** What the column would hold. Rounding is shown in the diff, but text is never cut. */
  async cast(value: Json, name: string, field: string): Promise<Cell> {
    const { db, dialect } = this.session;
    const column = this.column(name);
    const cell = toCell(dialect, value, column, field);
    if (cell === null) return null;
    const cast = await dialect.cast(db, cell, column).catch((error) => {
      if (dialect.faultOf(error) !== "refused") throw error;
      return null;
    });
    if (cast === null || (column.kind === "text" && cast.trimEnd() !== cell.trimEnd())) {
      throw refuseField(field, `Does not fit column ${name} (${column.type}).`);
    }
    return cast;
  }

  /** The columns as cells, under short names of our own. */
  selection(columns: Column[]): Sql {
    return sql.join(
      columns.map(
        (column, index) => sql`${this.session.dialect.read(sql.id(column.name), column)} AS ${sql.id(`_${index}`)}`,
      ),
    );
  }

  async query(statement: Sql, columns = this.columns): Promise<Cells[]> {
    const { rows } = await statement.$castTo<Cells>().execute(this.session.db);
    return rows.map((row) => Object.fromEntries(columns.map(({ name }, index) => [name, row[`_${index}`] ?? null])));
  }

  /** Whole rows, in the order of their keys, so that two commits lock them in the same order. */
  select(where: Sql, suffix: string): Promise<Cells[]> {
    const order = sql.join(this.keys.map(({ name }) => sql.id(name)));
    return this.query(
      sql`SELECT ${this.selection(this.columns)} FROM ${this.id} WHERE ${where} ORDER BY ${order} ${sql.raw(suffix)}`,
    );
  }

  /** Conditions that together match these rows by key. */
  *matching(rows: readonly Cells[]): Generator<Sql> {
    const tuple = (parts: Sql[]) => (parts.length === 1 ? sql.join(parts) : sql`(${sql.join(parts)})`);
    for (const some of chunksOf(rows, this.keys.length)) {
      const values = some.map((row) => tuple(this.keys.map((key) => this.value(row[key.name], key))));
      yield sql`${tuple(this.keys.map(({ name }) => sql.id(name)))} IN (${sql.join(values)})`;
    }
  }

  /**
   * Refuses a row that could not be found again, or put back as it is. SQLite allows null keys, and text that
   * is not UTF-8.
   */
  async requireExact(row: Cells): Promise<void> {
    if (this.keys.some(({ name }) => row[name] === null)) throw misconfigured(`A row of ${this.name} has a null key.`);
    for (const column of this.columns) {
      if (!row[column.name]?.includes("\ufffd") || column.kind === "json") continue;
      const [where] = this.matching([row]);
      const same = await this.select(
        sql`${where} AND ${sql.id(column.name)} = ${this.value(row[column.name], column)}`,
        "",
      );
      if (same.length === 0) {
        throw refuseField(
          "action",
          `Column ${column.name} holds text that is not UTF-8, which cannot be kept exactly.`,
        );
      }
    }
  }

  /** By key. A row that is missing is not in the answer. */
  async find(rows: readonly Cells[], { lock }: { lock: boolean }): Promise<Map<string, Cells>> {
    const found = new Map<string, Cells>();
    for (const where of this.matching(rows)) {
      for (const row of await this.select(where, lock ? this.session.dialect.forUpdate : "")) {
        found.set(this.keyOf(row), row);
      }
    }
    return found;
  }
}
