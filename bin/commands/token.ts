import type { Command } from "commander";
import { createToken, listTokens, revokeToken } from "@/lib/workspace/tokens";
import { print, printRows, tell } from "./io";
import { inWorkspace } from "./run";

export function addTokenCommands(program: Command): void {
  const token = program.command("token").description("manage personal tokens, which act as their person");

  token
    .command("create <email>")
    .description("print a new personal token")
    .option("--name <name>", "what it is for")
    .action((email: string, { name }: { name?: string }, command: Command) =>
      inWorkspace(command, async (store, operator) => print(await createToken(store, operator, { email, name }))),
    );

  token
    .command("revoke <id>")
    .description("revoke a personal token")
    .action((id: string, _options, command: Command) =>
      inWorkspace(command, async (store, operator) => {
        await revokeToken(store, operator, { id });
        tell(`Revoked token ${id}.`);
      }),
    );

  token
    .command("list")
    .description("print each token's id, person, name and last use")
    .action((_options, command: Command) =>
      inWorkspace(command, async (store, operator) => {
        const tokens = await listTokens(store, operator);
        printRows(tokens.map(({ id, email, name, lastUsedAt }) => [id, email, name, lastUsedAt]));
      }),
    );
}
