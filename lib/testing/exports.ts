import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { exportAudit } from "../reports/export";

export async function exportText(world, query = {}, by = world.admin) {
  let text = "";
  for await (const chunk of (await exportAudit(world.store, by, query)).chunks) text += chunk;
  return text;
}

export const linesOf = (text) => text.trimEnd().split("\n");

let files = 0;

export function saved(database, text) {
  const path = join(database.folder, `export-${++files}.jsonl`);
  writeFileSync(path, text);
  return path;
}
