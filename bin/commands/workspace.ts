import type { Command } from "commander";
import { allWorkspaces, renameWorkspace } from "@/lib/workspace/workspaces";
import { printRows, tell } from "./io";
import { inNewOrOldWorkspace, withStore } from "./run";

export function addWorkspaceCommands(program: Command): void {
  const workspace = program
    .command("workspace")
    .description("manage workspaces; adding a user, key, secret or settings to one creates it");

  workspace
    .command("list")
    .description("print each workspace's slug and name")
    .action(() =>
      withStore(async (store) => printRows((await allWorkspaces(store)).map(({ slug, name }) => [slug, name]))),
    );

  workspace
    .command("rename <name>")
    .description("change the name that people see; the slug stays")
    .action((name: string, _options, command: Command) =>
      inNewOrOldWorkspace(command, async (store, operator) => {
        await renameWorkspace(store, operator, { name });
        tell(`The workspace is now called ${name}.`);
      }),
    );
}
