import type { Command } from "commander";
import type { Operator } from "@/lib/core/actor";
import { readConfig } from "@/lib/store/config";
import { openStore } from "@/lib/store/open";
import type { Store } from "@/lib/store/store";
import { operatorOf } from "@/lib/workspace/workspaces";
import { tell } from "./io";

export async function withStore(
  work: (store: Store) => Promise<void>,
  config = readConfig(process.env),
): Promise<void> {
  const store = await openStore(config);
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
