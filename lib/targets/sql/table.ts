import { sql } from "kysely";
import type { Json, JsonObject } from "../../core/json/value";
import { Refusal, refuseField } from "../../core/refusal";
import type { Session } from "./connection";
import type { Cell, Cells, Column, Db, Dialect, ForeignKey, Operation, Sql } from "./dialect";
import { shown, toCell } from "./values";

/** Within every database's limit on parameters. */
const PARAMETERS_PER_STATEMENT = 5_000;

export function* chunksOf<Item>(items: readonly Item[], parametersEach: number, most = Infinity): Generator<Item[]> {
  const size = Math.max(1, Math.min(most, Math.floor(PARAMETERS_PER_STATEMENT / parametersEach)));
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

export const misconfigured = (message: string) => new Refusal("unavailable", message, { retryAfterSeconds: 60 });

/** Within every database's limit on the columns of a result. */
const CASTS_PER_STATEMENT = 1_000;

const opened = new WeakMap<Session, Map<string, Table>>();

const columnOf = (name: string, alias: string) => (alias ? sql.id(alias, name) : sql.id(name));

/** A row that was read with `Table.selection`, by its columns' names. */
export function cellsIn(row: Cells, columns: Column[], alias = ""): Cells {
  return Object.fromEntries(columns.map(({ name }, index) => [name, row[`${alias}_${index}`] ?? null]));
}

/** One table within one transaction. Names reach SQL only as quoted identifiers, and values only as parameters. */
export class Table {
  readonly keys: Column[];
  readonly id: Sql;
  private readonly facts = new Map<string, Promise<unknown>>();

  private constructor(
    readonly session: Session,
    readonly name: string,
    readonly columns: Column[],
  ) {
    this.keys = columns.filter((column) => column.keyPosition > 0).sort((a, b) => a.keyPosition - b.keyPosition);
    this.id = sql.table(name);
  }

  private static async read(session: Session, name: string): Promise<Table> {
    const tables = opened.get(session) ?? new Map<string, Table>();
    const table = tables.get(name) ?? new Table(session, name, await session.dialect.columnsOf(session.db, name));
    opened.set(session, tables.set(name, table));
    return table;
  }

  static async open(session: Session, name: string): Promise<Table> {
    const table = await Table.read(session, name);
    if (table.columns.length === 0) throw misconfigured(`The target has no table ${name}.`);
    if (table.keys.length === 0) {
      throw misconfigured(`Table ${name} has no primary key, so its rows cannot be told apart.`);
    }
    return table;
  }

  static async openIfKeyed(session: Session, name: string): Promise<Table | undefined> {
    const table = await Table.read(session, name);
    return table.keys.length > 0 ? table : undefined;
  }

  private once<Fact>(name: string, ask: (dialect: Dialect, db: Db) => Promise<Fact>): Promise<Fact> {
    const fact = (this.facts.get(name) as Promise<Fact> | undefined) ?? ask(this.session.dialect, this.session.db);
    this.facts.set(name, fact);
    return fact;
  }

  /** The same for every way of spelling its name. */
  identity(): Promise<string> {
    return this.once("identity", (dialect, db) => dialect.identityOf(db, this.name));
  }

  /** Those that refer to this table, each with the columns that it refers to as this table spells them. */
  foreignKeys(): Promise<ForeignKey[]> {
    return this.once("foreign keys", async (dialect, db) =>
      (await dialect.foreignKeysTo(db, this.name)).map((key) => ({
        ...key,
        references:
          key.references.length > 0
            ? key.references.map((name) => this.spelt(name))
            : this.keys.map(({ name }) => name),
      })),
    );
  }

  /** SQLite keeps a referenced column's name in whatever case it was typed. */
  private spelt(typed: string): string {
    const names = this.columns.map(({ name }) => name);
    return names.includes(typed) ? typed : (names.find((name) => name.toLowerCase() === typed.toLowerCase()) ?? typed);
  }

  triggers(operation: Operation): Promise<string[]> {
    return this.once(operation, (dialect, db) => dialect.triggersOn(db, this.name, operation));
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
  async castAll(values: Json[], name: string, field: string): Promise<Cell[]> {
    const { db, dialect } = this.session;
    const column = this.column(name);
    const cells = values.map((value) => toCell(dialect, value, column, field));
    const held = new Map<string | null, Cell>();
    for (const some of chunksOf(
      [...new Set(cells)].filter((cell) => cell !== null),
      3,
      CASTS_PER_STATEMENT,
    )) {
      const casts = await dialect.cast(db, some, column).catch((error): Cell[] => {
        if (dialect.faultOf(error) !== "refused") throw error;
        return [];
      });
      for (const [index, cell] of some.entries()) {
        const cast = casts[index] ?? null;
        if (cast === null) {
          throw refuseField(field, `Does not fit column ${name} (${column.type}).`);
        }
        held.set(cell, cast);
      }
    }
    return cells.map((cell) => held.get(cell) ?? null);
  }

  async cast(value: Json, name: string, field: string): Promise<Cell> {
    return (await this.castAll([value], name, field))[0] ?? null;
  }

  /** The columns as cells, under short names of our own. */
  selection(columns: Column[], alias = ""): Sql {
    return sql.join(
      columns.map(
        (column, index) =>
          sql`${this.session.dialect.read(columnOf(column.name, alias), column)} AS ${sql.id(`${alias}_${index}`)}`,
      ),
    );
  }

  async query(statement: Sql, columns = this.columns): Promise<Cells[]> {
    const { rows } = await statement.$castTo<Cells>().execute(this.session.db);
    return rows.map((row) => cellsIn(row, columns));
  }

  /** Whole rows, in the order of their keys, so that two commits lock them in the same order. */
  select(where: Sql, suffix: string): Promise<Cells[]> {
    const order = sql.join(this.keys.map(({ name }) => sql.id(name)));
    return this.query(
      sql`SELECT ${this.selection(this.columns)} FROM ${this.id} WHERE ${where} ORDER BY ${order} ${sql.raw(suffix)}`,
    );
  }

  isRow(row: Cells): Sql {
    return sql.join(
      this.keys.map((key) => sql`${sql.id(key.name)} = ${this.value(row[key.name], key)}`),
      sql` AND `,
    );
  }

  /** Conditions that together match these rows by key. */
  *matching(rows: readonly Cells[], alias = ""): Generator<Sql> {
    const tuple = (parts: Sql[]) => (parts.length === 1 ? sql.join(parts) : sql`(${sql.join(parts)})`);
    for (const some of chunksOf(rows, this.keys.length)) {
      const values = some.map((row) => tuple(this.keys.map((key) => this.value(row[key.name], key))));
      yield sql`${tuple(this.keys.map(({ name }) => columnOf(name, alias)))} IN (${sql.join(values)})`;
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
