import type { Command } from "commander";
import { backUp } from "@/lib/backup/back-up";
import { copyToPostgresql } from "@/lib/backup/copy";
import { finishRestore } from "@/lib/backup/finish-restore";
import { restoreBackup } from "@/lib/backup/restore";
import { Refusal } from "@/lib/core/refusal";
import { plural } from "@/lib/core/text";
import { verifyStore } from "@/lib/reports/verify-store";
import { readConfig } from "@/lib/store/config";
import type { Store } from "@/lib/store/store";
import { allWorkspaces, operatorOf } from "@/lib/workspace/workspaces";
import { print, printRows, tell } from "./io";
import { withStore } from "./run";
import { threadsFor } from "./verify-in-threads";

async function verifyAll(store: Store): Promise<void> {
  for (const { slug } of await allWorkspaces(store)) {
    const { count } = await verifyStore(store, await operatorOf(store, slug), threadsFor(store));
    tell(`Verified ${plural(count, "event")} of workspace ${slug}.`);
  }
}

export function addBackupCommands(program: Command): void {
  program
    .command("backup <file>")
    .description("write every workspace to one file; the server may be running")
    .action(async (file: string) => {
      const config = readConfig(process.env);
      const slugs = await backUp(config, file);
      tell(
        `Wrote ${plural(slugs.length, "workspace")} (${slugs.join(", ")}) to ${file}. ${config.secret ? "Restoring it takes the same COUNTERSIGN_SECRET." : "It holds the installation's secret, so keep it private."}`,
      );
    });

  program
    .command("restore <file>")
    .description("put a backup in the database's place; stop the server first")
    .action(async (file: string) => {
      const kept = await restoreBackup(readConfig(process.env), file);
      await withStore(async (store) => {
        const access = await finishRestore(store);
        tell("Restored. What was approved or running is now unknown, and every session has ended.");
        if (kept) tell(`What was there before is in ${kept}.`);
        tell("These have access again. Revoke any that had lost it:");
        for (const { slug, members, keys, tokens } of access) {
          printRows(
            Object.entries({ member: members, key: keys, token: tokens }).flatMap(([kind, names]) =>
              names.map((name) => [slug, kind, name]),
            ),
          );
        }
      });
    });

  program
    .command("copy")
    .description("move a SQLite installation to an empty PostgreSQL database; stop the server first")
    .requiredOption("--to <url>", "the postgres:// address")
    .action(async ({ to }: { to: string }) => {
      const config = readConfig(process.env);
      if (config.databaseUrl)
        throw new Refusal("invalid", "This copies from SQLite, so unset COUNTERSIGN_DATABASE_URL for it.");
      const { databaseUrl } = readConfig({ COUNTERSIGN_DATABASE_URL: to });
      if (!databaseUrl) throw new Refusal("invalid", "--to must be a postgres:// address.");

      await withStore(async () => {});
      await copyToPostgresql(config, databaseUrl);
      // From here on it is a backup: were it served again, it must not run what the copy has run.
      await withStore(
        async (store) =>
          void (await store.transaction((db) =>
            db.installation.update({ where: { id: 1 }, data: { behindSince: new Date() } }),
          )),
      );
      await withStore(verifyAll, { ...config, databaseUrl });
      print(
        `Copied. Start the server with COUNTERSIGN_DATABASE_URL set to that address, and ${config.secret ? "the same COUNTERSIGN_SECRET" : `on other machines COUNTERSIGN_SECRET set to what is in ${config.dataFolder}/secret`}.`,
      );
    });
}
