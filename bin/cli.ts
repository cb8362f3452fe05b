import { Command } from "commander";

import { version as VERSION } from "@/package.json";

type Group = (program: Command) => void;

const GROUPS: [names: string[], load: () => Promise<Group>][] = [
  [["serve"], async () => (await import("./commands/serve")).addServeCommand],
  [["user"], async () => (await import("./commands/user")).addUserCommands],
  [["token"], async () => (await import("./commands/token")).addTokenCommands],
  [["key"], async () => (await import("./commands/key")).addKeyCommands],
  [["workspace"], async () => (await import("./commands/workspace")).addWorkspaceCommands],
  [["settings"], async () => (await import("./commands/settings")).addSettingsCommands],
  [["secret", "target"], async () => (await import("./commands/target")).addTargetCommands],
  [["audit"], async () => (await import("./commands/audit")).addAuditCommands],
  [["backup", "restore", "copy"], async () => (await import("./commands/backup")).addBackupCommands],
  [["propose"], async () => (await import("./commands/propose")).addProposeCommand],
  [["hook"], async () => (await import("./commands/hook")).addHookCommand],
];

const program = new Command("countersign")
  .description("A review inbox for what AI agents want to do.")
  .version(VERSION, "--version", "print the version")
  .option("--workspace <slug>", "the workspace to act in", "default")
  .configureHelp({ showGlobalOptions: true });

// Loading is most of a command's time, and a hook runs before every tool call.
const named = GROUPS.filter(([names]) => names.includes(process.argv[2] ?? ""));
for (const [, load] of named.length > 0 ? named : GROUPS) (await load())(program);

try {
  await program.parseAsync();
} catch (error) {
  const { describeFailure } = await import("./commands/failure");
  console.error(describeFailure(error));
  process.exitCode = 1;
}
