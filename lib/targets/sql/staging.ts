import { randomUUID } from "node:crypto";
import { sha256 } from "../../core/digest";
import { LIMITS } from "../../core/limits";
import { appendTo } from "../../core/lists";
import { Refusal, refuseField } from "../../core/refusal";
import type { Staging } from "../../core/targets/staging";
import { choiceOf, nameOfRow } from "../../core/view/rows";
import { Cascades, tooManyRows } from "./cascades";
import { changeOf } from "./changes";
import { columnIn } from "./column-paths";
import type { Session } from "./connection";
import type { Plan, PlannedRow, Step } from "./plan";
import { isKeptIn, readPlan, sealPlan } from "./plan";
import { describeTriggers, whyIrreversible } from "./side-effects";
import { Table } from "./table";

/** A longer value that is only guarded is kept as a digest. */
const LONGEST_KEPT = 200;

/** A title may list rows that are no longer in the proposal. */
function partOf(title: string): string {
  return title.startsWith("Part of: ") ? title : `Part of: ${title}`;
}

interface About extends Pick<Staging, "title" | "evidence"> {
  /** Columns of other tables that the proposal may reveal if a cascade reaches them, each as `table.column`. */
  show?: string[];
}

/** Completes steps with their cascades, and seals them. Every way of making a plan ends here. */
export async function stagingOf(
  session: Session,
  plan: Pick<Plan, "isUndo" | "receiptTable" | "steps" | "leftOut">,
  { title, evidence, show = [] }: About,
): Promise<Staging> {
  const cascades = new Cascades(session, false);
  const steps: [Table, Step][] = [];
  for (const step of await cascades.addTo(plan.steps)) {
    const shown = step.isCascade ? show.flatMap((path) => columnIn(path, step.table) ?? []) : [];
    steps.push([
      await Table.open(session, step.table),
      { ...step, revealed: [...new Set([...step.revealed, ...shown])] },
    ]);
  }
  if (steps.reduce((count, [, { rows }]) => count + rows.length, 0) > LIMITS.changes) throw tooManyRows();
  for (const [, step] of steps) if (step.isCascade) requireWanted(step, plan);
  nameGroups(steps, cascades.links);

  const unseen = await whyIrreversible(session, steps, cascades.unfollowed);
  const summary = [...unseen, ...(await describeTriggers(steps))].join(" ");
  return {
    title: plan.leftOut.length > 0 ? partOf(title) : title,
    changes: steps.flatMap(([table, step]) => step.rows.map((row) => changeOf(table, step, row))),
    evidence: [...(summary ? [{ name: "side_effects", summary, rows: [] }] : []), ...evidence],
    sealed: sealPlan({
      ...plan,
      salt: randomUUID(),
      address: session.address,
      showsCascades: true,
      steps: steps.map(([table, step]) => withDigests(table, step)),
    }),
    reversible: unseen.length === 0,
  };
}

function requireWanted({ table, rows }: Step, { isUndo, leftOut }: Pick<Plan, "isUndo" | "leftOut">): void {
  if (isUndo)
    throw new Refusal(
      "stale",
      `It cannot be undone: rows in ${table} have come to refer to its rows, and that work would be lost.`,
    );
  const isKept = isKeptIn(table, leftOut);
  if (rows.every(({ key }) => isKept(key))) return;
  throw new Refusal(
    "conflict",
    `A foreign key would now reach a row of ${table} that was left out. Put that back first.`,
  );
}

/** Gives rows that depend on each other, directly or not, one group. It is named after the first of them. */
function nameGroups(steps: [Table, Step][], links: [PlannedRow, PlannedRow][]): void {
  if (links.length === 0) return;
  // A group that the rows already have is one more thing that they are linked to.
  const neighbours = new Map<PlannedRow | string, (PlannedRow | string)[]>();
  const named = steps.flatMap(([, { rows }]) => rows.flatMap((row) => (row.group ? [[row, row.group] as const] : [])));
  for (const [one, other] of [...links, ...named]) {
    appendTo(neighbours, one, other);
    appendTo(neighbours, other, one);
  }
  for (const [table, step] of steps) {
    for (const first of step.rows) {
      if (!neighbours.has(first)) continue;
      const group = first.group ?? nameOfRow(changeOf(table, step, first));
      const members = new Set<PlannedRow | string>([first]);
      for (const member of members) {
        for (const neighbour of neighbours.get(member) ?? []) members.add(neighbour);
        neighbours.delete(member);
        if (typeof member !== "string") member.group = group;
      }
    }
  }
}

/** An undo needs all of a deleted row, but of an updated one only what is revealed. */
function withDigests(table: Table, step: Step): Step {
  if (step.operation !== "update") return step;
  const kept = new Set([...step.revealed, ...Object.keys(step.scope), ...table.keys.map(({ name }) => name)]);
  const rows = step.rows.map((row) => {
    const cells = Object.entries(row.before ?? {});
    const isLong = ([name, cell]: (typeof cells)[number]) => (cell?.length ?? 0) > LONGEST_KEPT && !kept.has(name);
    if (!cells.some(isLong)) return row;
    const digests = Object.fromEntries(cells.filter(isLong).map(([name, cell]) => [name, sha256(cell ?? "")]));
    return { ...row, before: Object.fromEntries(cells.filter((cell) => !isLong(cell))), digests };
  });
  return { ...step, rows };
}

/** The same staging without some rows, and without any that go with those. */
export function withoutRows(staging: Staging, positions: ReadonlySet<number>): Staging {
  const plan = readPlan(staging.sealed);
  const names = staging.changes.map((change) => (change.kind === "row" ? choiceOf(change) : ""));
  const gone = new Set(names.filter((_name, position) => positions.has(position)));
  if (names.every((name) => gone.has(name))) {
    throw refuseField("leave_out", "That leaves no row. Reject the proposal instead.");
  }

  const leftOut = [...plan.leftOut];
  let position = 0;
  const steps = plan.steps.flatMap((step) => {
    const rows = step.rows.filter(({ key }) => {
      const name = names[position++] ?? "";
      if (gone.has(name) && !step.isCascade) leftOut.push({ table: step.table, key, name });
      return !gone.has(name);
    });
    return rows.length > 0 ? { ...step, rows } : [];
  });
  return {
    ...staging,
    title: partOf(staging.title),
    changes: staging.changes.filter((_change, index) => !gone.has(names[index] ?? "")),
    sealed: sealPlan({ ...plan, steps, leftOut }),
  };
}
