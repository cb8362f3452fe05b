import { text as readAll } from "node:stream/consumers";
import type { Command } from "commander";
import { setSecret } from "@/lib/workspace/secrets";
import { print, tell } from "./io";
import { inNewOrOldWorkspace, inWorkspace } from "./run";

export function addTargetCommands(program: Command): void {
  program
    .command("secret")
    .description("manage secrets, such as connection strings")
    .command("set <name>")
    .description("store the value on stdin, encrypted")
    .action(async (name: string, _options, command: Command) => {
      if (process.stdin.isTTY) tell("Paste the value, then press Enter and Ctrl-D.");
      const value = await readAll(process.stdin);
      await inNewOrOldWorkspace(command, (store, operator) => setSecret(store, operator, { name, value }));
      tell(`Stored ${name}.`);
    });

  program
    .command("target")
    .description("manage the systems that the server changes itself")
    .command("prepare <name>")
    .description("check a SQL target against its capabilities, and create its receipt table")
    .action(async (name: string, _options, command: Command) => {
      const { prepareTarget } = await import("@/lib/targets/prepare");
      await inWorkspace(command, async (store, operator) =>
        (await prepareTarget(store, operator, name)).forEach(print),
      );
    });
}
