import { sql } from "kysely";
import { LIMITS } from "../../core/limits";
import { Refusal, refuseField } from "../../core/refusal";
import { plural } from "../../core/text";
import type { Session } from "./connection";
import type { Cells, ForeignKey } from "./dialect";
import type { PlannedRow, Step } from "./plan";
import { columnsWrittenBy, newStep, pick, targetOf } from "./plan";
import { cellsIn, Table } from "./table";

interface Reached {
  table: Table;
  row: PlannedRow;
  operation: Step["operation"];
  /** The columns by which a cascade reached it, or that a step writes. */
  columns: string[];
}

const twice = (table: Table) =>
  refuseField("action", `Two steps would change the same row of ${table.name}, which cannot be shown exactly.`);

/** Finds the rows that foreign keys would delete or change as a plan's steps run. */
export class Cascades {
  /** Tables that a cascade reaches, but whose rows cannot be shown. */
  readonly unfollowed = new Set<string>();
  /** Each pair is a row and one that depends on it. */
  readonly links: [PlannedRow, PlannedRow][] = [];
  private readonly planned = new Map<string, Reached>();

  constructor(
    private readonly session: Session,
    private readonly lock: boolean,
  ) {}

  /** The steps, each delete followed by what it cascades to. */
  async addTo(steps: Step[]): Promise<Step[]> {
    if (steps.length === 1 && steps[0]?.operation !== "delete") return steps;
    const all: Step[] = [];
    for (const step of steps) {
      const table = await Table.open(this.session, step.table);
      const identity = await table.identity();
      const columns = columnsWrittenBy(step);
      const own = step.rows.flatMap((row): Reached[] =>
        row.before ? [{ table, row, operation: step.operation, columns }] : [],
      );
      for (const one of own) {
        if (this.planned.has(identity + one.row.key)) throw twice(table);
        this.planned.set(identity + one.row.key, one);
      }
      all.push(step, ...(step.operation === "delete" ? stepsFor(await this.follow(own, step)) : []));
    }
    return all;
  }

  private async follow(deleted: Reached[], { tenantColumn = "", scope }: Step): Promise<Reached[]> {
    const found = new Map<string, Reached>();
    for (let parents = deleted; parents.length > 0; ) {
      const next = new Set<Reached>();
      for await (const { parent, table, key, before } of this.childrenOf(parents)) {
        if ((before[tenantColumn] ?? scope[tenantColumn]) !== scope[tenantColumn]) {
          throw new Refusal("forbidden", "A foreign key would carry this delete to a row that is not this tenant's.");
        }
        const id = (await table.identity()) + table.keyOf(before);
        const earlier = this.planned.get(id);
        const child = earlier ??
          found.get(id) ?? {
            table,
            row: { key: table.keyOf(before), before, set: {} },
            operation: "update",
            columns: [],
          };
        this.links.push([parent.row, child.row]);
        if (earlier) {
          // An earlier step may have moved it to another parent.
          if (earlier.operation === "delete" || key.columns.some((name) => earlier.columns.includes(name))) continue;
          throw twice(table);
        }
        if (child.operation === "delete") continue;
        found.set(id, child);
        child.columns = [...new Set([...child.columns, ...key.columns])];
        child.operation = key.onDelete === "delete" ? "delete" : "update";
        child.row.set = key.onDelete === "delete" ? {} : pick({}, child.columns);
        if (key.onDelete === "delete") next.add(child);
      }
      if (this.planned.size + found.size > LIMITS.changes) throw tooManyRows();
      parents = [...next];
    }
    for (const [id, one] of found) this.planned.set(id, one);
    return [...found.values()];
  }

  private async *childrenOf(parents: Reached[]) {
    for (const above of new Set(parents.map(({ table }) => table))) {
      const byKey = new Map(parents.flatMap((one) => (one.table === above ? [[one.row.key, one] as const] : [])));
      const rows = [...byKey.values()].map(({ row }) => targetOf(row));
      for (const key of (await above.foreignKeys()).filter(({ onDelete }) => onDelete !== "nothing")) {
        const table = key.canFollow ? await Table.openIfKeyed(this.session, key.table) : undefined;
        if (!table) {
          this.unfollowed.add(key.table);
          continue;
        }
        for (const [before, parentKey] of await this.join(table, key, above, rows)) {
          const parent = byKey.get(above.keyOf(parentKey));
          if (!this.lock) await table.requireExact(before);
          if (parent) yield { parent, table, key, before };
        }
      }
    }
  }

  /** A join, so that the database's own collations and conversions say which row refers to which. */
  private async join(child: Table, key: ForeignKey, parent: Table, parents: Cells[]): Promise<[Cells, Cells][]> {
    const on = key.columns.map(
      (name, index) => sql`${sql.id("p", key.references[index] ?? "")} = ${sql.id("c", name)}`,
    );
    const pairs: [Cells, Cells][] = [];
    for (const where of parent.matching(parents, "p")) {
      const { rows } = await sql<Cells>`
        SELECT ${child.selection(child.columns, "c")}, ${parent.selection(parent.keys, "p")}
        FROM ${parent.id} AS p JOIN ${child.id} AS c ON ${sql.join(on, sql` AND `)} WHERE ${where}
        ORDER BY ${sql.join(child.keys.map(({ name }) => sql.id("c", name)))}
        LIMIT ${sql.lit(LIMITS.changes + 1)} ${sql.raw(this.lock ? this.session.dialect.forUpdate : "")}`.execute(
        this.session.db,
      );
      if (rows.length > LIMITS.changes) throw tooManyRows();
      for (const row of rows) pairs.push([cellsIn(row, child.columns, "c"), cellsIn(row, parent.keys, "p")]);
    }
    return pairs;
  }
}

export function tooManyRows(): Refusal {
  return refuseField("action", `With its cascades, this would change more than ${plural(LIMITS.changes, "row")}.`);
}

/** Deletes first, since an undo must restore a row before it can point others at it again. */
function stepsFor(reached: Reached[]): Step[] {
  const steps = new Map<string, Step>();
  for (const one of reached.toSorted((a, b) => a.operation.localeCompare(b.operation))) {
    const { table, operation, columns } = one;
    const name = JSON.stringify([operation, table.name, columns]);
    const step =
      steps.get(name) ?? newStep({ operation, table: table.name, rows: [], revealed: columns, isCascade: true });
    steps.set(name, step);
    step.rows.push(one.row);
  }
  return [...steps.values()];
}
