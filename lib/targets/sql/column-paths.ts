import type { Table } from "./table";

/** The column that `table.column` or `*.column` names in this table, if any. The schema may be left out. */
export function columnIn(path: string, table: string): string | undefined {
  const dot = path.lastIndexOf(".");
  const named = path.slice(0, Math.max(0, dot));
  return named === "*" || named === table || named === table.split(".").at(-1) ? path.slice(dot + 1) : undefined;
}

/** The columns that may change under a proposal: those that the target ignores, and those that follow from others. */
export function ignoredIn(table: Table, ignore: readonly string[]): string[] {
  const named = ignore.map((path) => columnIn(path, table.name));
  return table.columns.flatMap(({ name, volatile }) => (volatile || named.includes(name) ? name : []));
}
