import type { Command } from "commander";
import type { Operator } from "@/lib/core/actor";
import { Refusal } from "@/lib/core/refusal";
import { readConfig } from "@/lib/store/config";
import { openStore } from "@/lib/store/open";
import { isOutage } from "@/lib/store/outage";
import type { Store } from "@/lib/store/store";
import { operatorOf } from "@/lib/workspace/workspaces";

export async function withStore(work: (store: Store) => Promise<void>): Promise<void> {
  const store = await openStore(readConfig(process.env));
  try {
    await work(store);
  } finally {
    await store.close();
  }
}

export function inWorkspace(
  command: Command,
  work: (store: Store, operator: Operator) => Promise<void>,
  beforeCreating = (slug: string) => tell(`There was no workspace ${slug}, so it has been created.`),
): Promise<void> {
  return withStore(async (store) =>
    work(store, await operatorOf(store, command.optsWithGlobals().workspace, beforeCreating)),
  );
}

/** Results go to stdout, for scripts. */
export function print(result: string): void {
  console.log(result);
}

/** Everything else goes to stderr, for people. */
export function tell(message: string): void {
  console.error(message);
}

export function printRows(rows: (string | null)[][]): void {
  for (const row of rows) print(row.map((cell) => cell ?? "-").join("\t"));
}

/** One sentence for what can be put right; the whole error only for a fault of ours. */
export function describeFailure(error: unknown): unknown {
  if (error instanceof Refusal) return error.message;
  if (isOutage(error)) return "The database is busy or not available. Try again shortly.";
  if (error instanceof Error && "syscall" in error) return `Cannot ${error.syscall} the file: ${error.message}.`;
  return error;
}
