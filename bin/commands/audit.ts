import { existsSync, readFileSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import { plural } from "@/lib/core/text";
import { exportAudit } from "@/lib/reports/export";
import { parsePublicKey, publicKeyOf } from "@/lib/reports/signing";
import { requireContinuation, type Verified, verifyExport } from "@/lib/reports/verify";
import { verifyStore } from "@/lib/reports/verify-store";
import { readConfig } from "@/lib/store/config";
import { findSecret } from "@/lib/store/secret";
import { print, tell } from "./io";
import { inWorkspace, withStore } from "./run";
import { threadsFor } from "./verify-in-threads";

interface VerifyOptions {
  publicKey?: string;
  against?: string;
}

/** The key that was passed, as text or in a file; else this installation's, if there is one here. */
function trustedKey(given: string | undefined): string | undefined {
  if (given !== undefined) return parsePublicKey(existsSync(given) ? readFileSync(given, "utf8") : given);
  const secret = findSecret(readConfig(process.env));
  return secret && publicKeyOf(secret);
}

async function conclude(log: Verified, against: string | undefined, key: string | undefined): Promise<void> {
  if (against) await requireContinuation(log, await verifyExport(against, key));
  print(
    `Verified ${plural(log.count, "event")} of workspace ${log.workspace}${against ? `, and they continue ${against}` : ""}.`,
  );
}

export function addAuditCommands(program: Command): void {
  const audit = program.command("audit").description("export and verify the audit log");

  audit
    .command("export")
    .description("print the audit log")
    .option("--format <format>", "jsonl, which is exact and signed, or csv", "jsonl")
    .option("--from <date>", "the first day (UTC), or a time with a zone")
    .option("--to <date>", "the last day (UTC), whole, or a time with a zone")
    .option("--type <type>", "only events of this type, such as proposal.approved or proposal.*")
    .option("--actor <name>", "only events by this person or agent")
    .option("--proposal <id>", "only events of this proposal")
    .option("--content", "add what each hash stands for; this includes payloads")
    .action((options: object, command: Command) =>
      inWorkspace(command, async (store, operator) => {
        const { chunks } = await exportAudit(store, operator, options);
        await pipeline(chunks, process.stdout, { end: false }).catch((error) => {
          // A reader such as `head` has all that it wants.
          if (error?.code !== "EPIPE") throw error;
        });
      }),
    );

  audit
    .command("verify [file]")
    .description("check the stored log, or a JSONL export offline")
    .option("--public-key <key>", "the key that must have signed the exports, or a file that holds it")
    .option("--against <earlier>", "an earlier export that this log must continue")
    .action(async (file: string | undefined, { publicKey, against }: VerifyOptions, command: Command) => {
      if (file === undefined) {
        return inWorkspace(command, async (store, operator) =>
          conclude(await verifyStore(store, operator, threadsFor(store)), against, trustedKey(publicKey)),
        );
      }
      const key = trustedKey(publicKey);
      const log = await verifyExport(file, key);
      await conclude(log, against, log.publicKey);
      if (!key) tell(`It was signed by ${log.publicKey}. Pass --public-key to prove that this is your server's key.`);
    });

  audit
    .command("public-key")
    .description("print the Ed25519 key that verifies this installation's exports")
    .action(() => withStore(async (store) => print(publicKeyOf(store.secret))));
}
