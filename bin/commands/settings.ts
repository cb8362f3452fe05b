import { createInterface } from "node:readline/promises";
import type { Command } from "commander";
import { Refusal } from "@/lib/core/refusal";
import { plural } from "@/lib/core/text";
import { spellOutHidden } from "@/lib/core/view/hidden-characters";
import type { Impact } from "@/lib/core/view/impact";
import { describeImpact } from "@/lib/core/view/impact";
import { type ReplayReport, replaySettings } from "@/lib/reports/replay";
import { draftBeside, impactOf } from "@/lib/reports/save-impact";
import { applySettings, showSettings } from "@/lib/settings/versions";
import { print, printRows, readTextFile, tell } from "./io";
import { inNewOrOldWorkspace, inWorkspace } from "./run";

function tellImpact(impact: Impact[]): void {
  for (const one of impact) {
    tell(`${describeImpact(one)} Such as ${one.examples.map(({ id }) => `#${id}`).join(", ")}.`);
  }
}

/** A script cannot be asked, so it is only told. */
async function isConfirmed(): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return true;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question("Save these settings? [y/N] ").finally(() => terminal.close());
  return /^y/i.test(answer.trim());
}

function printReport({ total, changed, rejectedButAllowed, moves, changes, impact, warnings }: ReplayReport): void {
  print(`${changed.toLocaleString("en")} of ${plural(total, "proposal")} would be treated differently.`);
  if (rejectedButAllowed > 0) {
    print(`The draft would allow ${rejectedButAllowed.toLocaleString("en")} that a person rejected.`);
  }
  for (const { from, to, count } of moves) print(`  ${from} -> ${to}: ${count.toLocaleString("en")}`);
  if (changed > 0) print("");
  printRows(
    changes.map(({ id, from, to, differences, objection, status, title }) => [
      `#${id}`,
      differences.join("; ") || `${from} -> ${to}`,
      objection ?? status,
      spellOutHidden(title).replaceAll("\n", " "),
    ]),
  );
  if (changed > changes.length) print(`… and ${(changed - changes.length).toLocaleString("en")} more.`);
  tellImpact(impact);
  warnings.forEach(tell);
}

export function addSettingsCommands(program: Command): void {
  const settings = program.command("settings").description("manage a workspace's policy");

  settings
    .command("apply <file>")
    .description("check a YAML file and put it in force; - reads stdin")
    .option("--base-version <number>", "refuse if the settings are no longer at this version")
    .option("--yes", "do not ask before it closes or reopens open proposals")
    .action((file: string, { baseVersion, yes }: { baseVersion?: string; yes?: true }, command: Command) =>
      inNewOrOldWorkspace(command, async (store, operator) => {
        const input = { text: readTextFile(file), base_version: baseVersion };
        const { snapshot, draft } = await draftBeside(store, operator, input);
        const impact = await impactOf(store, snapshot, draft);
        tellImpact(impact);
        const mayGoOn = impact.length === 0 || yes || file === "-" || (await isConfirmed());
        if (!mayGoOn) throw new Refusal("conflict", "Nothing was saved.");
        const { version, changed, warnings } = await applySettings(store, operator, input);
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
