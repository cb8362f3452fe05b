import { text as readAll } from "node:stream/consumers";
import type { Command } from "commander";
import { Refusal } from "@/lib/core/refusal";
import { SECOND } from "@/lib/core/time";
import { handleClaudeHook } from "../hooks/claude";
import { lengthOfTime, print, tell } from "./io";

/** Under the shortest time-out that Claude Code has given hooks by default. Past that, it would let the tool run. */
const DEFAULT_TIMEOUT = 55 * SECOND;

export function addHookCommand(program: Command): void {
  program
    .command("hook")
    .description("gate another program's tools, through COUNTERSIGN_URL with COUNTERSIGN_KEY")
    .command("claude")
    .description("a Claude Code hook: PreToolUse waits for approval, and PostToolUse reports the outcome")
    .option(
      "--timeout <time>",
      "block the tool after this long; keep it under the hook's own timeout (default: 55s)",
      lengthOfTime,
    )
    .action(async ({ timeout = DEFAULT_TIMEOUT }: { timeout?: number }) => {
      const stop = new AbortController();
      const block = (why: string) => {
        stop.abort(new Refusal("unavailable", why));
        // Withdrawing gets a moment, and no more.
        setTimeout(() => {
          tell(why);
          process.exit(1);
        }, 2 * SECOND).unref();
      };
      setTimeout(block, timeout, "Not done: nobody approved this in time. Ask the user before you try again.").unref();
      for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
        process.once(signal, () => block("Not done: the hook was stopped."));

      const output = await handleClaudeHook(await readAll(process.stdin), stop.signal);
      if (output) print(output);
    });
}
