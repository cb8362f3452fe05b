import type { Command } from "commander";
import type { Operator } from "@/lib/core/actor";
import { Refusal } from "@/lib/core/refusal";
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

type Work = (store: Store, operator: Operator) => Promise<void>;

function actIn(command: Command, work: Work, beforeCreating: (slug: string) => void): Promise<void> {
  return withStore(async (store) =>
    work(store, await operatorOf(store, command.optsWithGlobals().workspace, beforeCreating)),
  );
}

/** With a misspelt slug, a list would look empty and a scheduled check would pass for ever. */
export function inWorkspace(command: Command, work: Work): Promise<void> {
  return actIn(command, work, (slug) => {
    throw new Refusal(
      "not_found",
      `There is no workspace ${slug}. "countersign workspace list" names those that exist.`,
    );
  });
}

/** For the commands that a workspace is set up with. */
export function inNewOrOldWorkspace(command: Command, work: Work): Promise<void> {
  return actIn(command, work, (slug) => tell(`There was no workspace ${slug}, so it has been created.`));
}
