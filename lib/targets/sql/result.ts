import type { Json } from "../../core/json/value";
import type { Cells } from "./dialect";
import type { SqlCapability } from "./settings";
import type { Table } from "./table";

/** What a commit answers with, from the rows of its first step as it left them. */
export function resultOf(table: Table, images: Cells[], returns: SqlCapability["returns"]): Json {
  const keys = table.keys.map(({ name }) => name);
  if (!returns) return { rows: images.length, keys: images.map((image) => table.show(image, keys)) };
  const valuesOf = (name: string) => images.map((image) => table.show(image, [name])[name] ?? null);
  return Object.fromEntries(
    Object.entries(returns).map(([field, { value, rows, each, column }]) => [
      field,
      rows ? images.length : each ? valuesOf(each) : column ? (valuesOf(column)[0] ?? null) : (value ?? null),
    ]),
  );
}
