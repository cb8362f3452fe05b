import { Command } from "commander";
import { addAuditCommands } from "./commands/audit";
import { addKeyCommands } from "./commands/key";
import { describeFailure } from "./commands/run";
import { addServeCommand } from "./commands/serve";
import { addSettingsCommands } from "./commands/settings";
import { addTargetCommands } from "./commands/target";
import { addTokenCommands } from "./commands/token";
import { addUserCommands } from "./commands/user";
import { addWorkspaceCommands } from "./commands/workspace";

const program = new Command("countersign")
  .description("A review inbox for what AI agents want to do.")
  .option("--workspace <slug>", "the workspace to act in; created on first use", "default")
  .configureHelp({ showGlobalOptions: true });

addServeCommand(program);
addUserCommands(program);
addTokenCommands(program);
addKeyCommands(program);
addWorkspaceCommands(program);
addSettingsCommands(program);
addTargetCommands(program);
addAuditCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  console.error(describeFailure(error));
  process.exitCode = 1;
}
