import { text as readAll } from "node:stream/consumers";
import type { Command } from "commander";
import { parseInput } from "@/lib/core/fields";
import { roleName } from "@/lib/core/permissions";
import { passwordInput, setPassword, signInMethodOf } from "@/lib/workspace/account";
import { issuePasswordReset } from "@/lib/workspace/links";
import { listMembers, memberInput, removeMember, setMember } from "@/lib/workspace/members";
import { setSubject } from "@/lib/workspace/single-sign-on";
import { workspacesOf } from "@/lib/workspace/workspaces";
import { print, printRows, tell } from "./io";
import { inNewOrOldWorkspace, inWorkspace } from "./run";

/** Read and checked before anything changes, so that a bad password adds nobody. */
async function readPassword(email: string) {
  return parseInput(passwordInput, { email, password: (await readAll(process.stdin)).replace(/\r?\n$/, "") });
}

export function addUserCommands(program: Command): void {
  const user = program.command("user").description("manage the members of a workspace");

  user
    .command("add <email>")
    .description("add a member, or change their role")
    .requiredOption("--role <role>", "admin, editor or viewer")
    .option("--password-stdin", "read their password from stdin, instead of printing a link to choose one")
    .option("--subject <subject>", "their subject at the single sign-on provider, if it does not verify addresses")
    .action(
      async (address: string, options: { role: string; passwordStdin?: true; subject?: string }, command: Command) => {
        const { email, role } = parseInput(memberInput, { email: address, role: options.role });
        const credentials = options.passwordStdin && (await readPassword(email));
        await inNewOrOldWorkspace(command, async (store, operator) => {
          await setMember(store, operator, { email, role });
          if (credentials) await setPassword(store, operator, credentials);
          if (options.subject) await setSubject(store, operator, { email, subject: options.subject });
          tell(`${email} has the role ${roleName(role)}.`);
          const others = (await workspacesOf(store, email)).filter(({ id }) => id !== operator.workspaceId);
          if (others.length > 0 && !credentials) {
            tell(
              `This is the existing account from workspace ${others[0]?.slug}: whoever holds its password now has this role.`,
            );
          }
          if (!store.config.hasPasswords || (await signInMethodOf(store, email))) return;
          tell("They choose a password at this link, which works once, for a day:");
          print(await issuePasswordReset(store, operator, { email }));
        });
      },
    );

  user
    .command("remove <email>")
    .description("remove a member, with their tokens")
    .action((email: string, _options, command: Command) =>
      inWorkspace(command, async (store, operator) => {
        await removeMember(store, operator, { email });
        tell(`Removed ${email}.`);
      }),
    );

  user
    .command("reset <email>")
    .description("print a link where a member chooses a new password")
    .action((email: string, _options, command: Command) =>
      inWorkspace(command, async (store, operator) => print(await issuePasswordReset(store, operator, { email }))),
    );

  user
    .command("list")
    .description("print each member's email and role")
    .action((_options, command: Command) =>
      inWorkspace(command, async (store, operator) => {
        const { members } = await listMembers(store, operator);
        printRows(members.map(({ email, role }) => [email, role]));
      }),
    );
}
