import { shortDigest } from "../digest";
import { canonicalJson } from "../json/stringify";
import type { Change } from "./changes";

/** A key for each row and file that some changes touch. Two proposals that share one are after the same thing. */
export function touchedBy(changes: Change[], { tenant, target }: { tenant: string | null; target: string }): string[] {
  const keys = changes.flatMap((change) => {
    if (change.kind === "json" || (change.kind === "row" && Object.keys(change.key).length === 0)) return [];
    const thing = change.kind === "row" ? [change.table, change.key] : [change.path];
    return shortDigest(canonicalJson([tenant, target, ...thing]));
  });
  return [...new Set(keys)];
}
