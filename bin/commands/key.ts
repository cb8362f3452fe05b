import type { Command } from "commander";
import { SCOPES } from "@/lib/core/actor";
import { createKey, listKeys, revokeKey, rotateKey } from "@/lib/workspace/keys";
import { print, printRows, tell } from "./io";
import { inNewOrOldWorkspace, inWorkspace } from "./run";

interface KeyOptions {
  scope?: string[];
  principal?: string;
  tenant?: string;
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(",")];
}

export function addKeyCommands(program: Command): void {
  const key = program.command("key").description("manage agents' keys");

  key
    .command("create <agent>")
    .description("print a key for a new agent; it is shown only this once")
    .option("--scope <scope>", `repeatable: ${SCOPES.join(", ")} (default: propose)`, collect)
    .option("--principal <principal>", "whom the agent acts for")
    .option("--tenant <tenant>", "the only tenant that the agent can see")
    .action((agent: string, { scope: scopes, principal, tenant }: KeyOptions, command: Command) =>
      inNewOrOldWorkspace(command, async (store, operator) =>
        print(await createKey(store, operator, { agent, scopes, principal, tenant })),
      ),
    );

  key
    .command("rotate <agent>")
    .description("print a new key and end the old one; open proposals carry on")
    .action((agent: string, _options, command: Command) =>
      inWorkspace(command, async (store, operator) => print(await rotateKey(store, operator, { agent }))),
    );

  key
    .command("revoke <agent>")
    .description("end an agent's key; its open proposals go stale")
    .action((agent: string, _options, command: Command) =>
      inWorkspace(command, async (store, operator) => {
        await revokeKey(store, operator, { agent });
        tell(`Revoked the key of ${agent}.`);
      }),
    );

  key
    .command("list")
    .description("print each agent's name, state, scopes, tenant, principal and last use")
    .action((_options, command: Command) =>
      inWorkspace(command, async (store, operator) => {
        const keys = await listKeys(store, operator);
        printRows(
          keys.map((one) => [
            one.agent,
            one.revoked ? "revoked" : "live",
            one.scopes.join(),
            one.tenant,
            one.principal,
            one.lastUsedAt,
          ]),
        );
      }),
    );
}
