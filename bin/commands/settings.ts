import type { Command } from "commander";
import { plural } from "@/lib/core/text";
import { spellOutHidden } from "@/lib/core/view/hidden-characters";
import { type ReplayReport, replaySettings } from "@/lib/reports/replay";
import { applySettings, showSettings } from "@/lib/settings/versions";
import { print, printRows, readTextFile, tell } from "./io";
import { inWorkspace } from "./run";

function printReport({ total, changed, rejectedButAllowed, moves, changes, warnings }: ReplayReport): void {
  print(`${changed.toLocaleString("en")} of ${plural(total, "proposal")} would get another outcome.`);
  if (rejectedButAllowed > 0) {
    print(`The draft would allow ${rejectedButAllowed.toLocaleString("en")} that a person rejected.`);
  }
  for (const { from, to, count } of moves) print(`  ${from} -> ${to}: ${count.toLocaleString("en")}`);
  if (changed > 0) print("");
  printRows(
    changes.map(({ id, from, to, objection, status, title }) => [
      `#${id}`,
      `${from} -> ${to}`,
      objection ?? status,
      spellOutHidden(title).replaceAll("\n", " "),
    ]),
  );
  if (changed > changes.length) print(`… and ${(changed - changes.length).toLocaleString("en")} more.`);
  warnings.forEach(tell);
}

export function addSettingsCommands(program: Command): void {
  const settings = program.command("settings").description("manage a workspace's policy");

  settings
    .command("apply <file>")
    .description("check a YAML file and put it in force; - reads stdin")
    .option("--base-version <number>", "refuse if the settings are no longer at this version")
    .action((file: string, { baseVersion }: { baseVersion?: string }, command: Command) =>
      inWorkspace(command, async (store, operator) => {
        const { version, changed, warnings } = await applySettings(store, operator, {
          text: readTextFile(file),
          base_version: baseVersion,
        });
        print(changed ? `Applied version ${version}.` : `No change from version ${version}.`);
        warnings.forEach(tell);
      }),
    );

  settings
    .command("show")
    .description("print the settings in force")
    .action((_options, command: Command) =>
      inWorkspace(command, async (store, operator) => {
        const { version, text } = await showSettings(store, operator);
        tell(`Version ${version}`);
        process.stdout.write(text);
      }),
    );

  settings
    .command("replay <file>")
    .description("show which past proposals a draft would treat differently; saves nothing")
    .option("--json", "print the report as JSON")
    .action((file: string, { json }: { json?: true }, command: Command) =>
      inWorkspace(command, async (store, operator) => {
        let shownPercent = 0;
        for await (const step of await replaySettings(store, operator, { text: readTextFile(file) })) {
          if ("report" in step) return json ? print(JSON.stringify(step.report)) : printReport(step.report);
          const percent = Math.floor((10 * step.done) / step.total) * 10;
          if (percent > shownPercent) tell(`Replayed ${percent}% of ${plural(step.total, "proposal")}`);
          shownPercent = percent;
        }
      }),
    );
}
