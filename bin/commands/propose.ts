import type { Command } from "commander";
import { Countersign, type Status } from "@/lib/client";
import { stringifyExact } from "@/lib/client/exact-json";
import { parseJson } from "@/lib/core/json/parse";
import { lengthOfTime, print, readTextFile, tell } from "./io";

const STILL_WAITING = 5;

const EXIT_CODES: Record<Status, number> = {
  approved: 0,
  executed: 0,
  rejected: 2,
  denied: 2,
  needs_revision: 3,
  expired: 4,
  stale: 4,
  withdrawn: 4,
  failed: 4,
  pending: STILL_WAITING,
  executing: STILL_WAITING,
  unknown: 6,
};

export function addProposeCommand(program: Command): void {
  program
    .command("propose <file>")
    .description("submit an envelope to COUNTERSIGN_URL with COUNTERSIGN_KEY, and print the proposal; - reads stdin")
    .option("--wait", "wait for the decision, and for the outcome if the server runs it")
    .option("--timeout <time>", "stop waiting after this long, such as 10m", lengthOfTime)
    .addHelpText(
      "after",
      "\nExit codes: 0 approved or executed (without --wait, also pending); 1 an error; 2 rejected or denied;\n3 changes needed; 4 expired, stale, withdrawn or failed; 5 still waiting; 6 unknown.",
    )
    .action(async (file: string, { wait, timeout }: { wait?: true; timeout?: number }) => {
      const text = readTextFile(file);
      parseJson(text);
      const client = new Countersign();
      let proposal = await client.propose(text);

      if (wait || timeout) {
        if (proposal.status === "pending") tell(`Waiting for a decision at ${proposal.url}`);
        const signal = timeout ? AbortSignal.timeout(timeout) : undefined;
        proposal = await client
          .wait(proposal, { signal })
          .catch((error) => (signal?.aborted ? client.get(proposal) : Promise.reject(error)));
      }
      print(stringifyExact(proposal));
      const code = EXIT_CODES[proposal.status];
      process.exitCode = code === STILL_WAITING && !wait && !timeout ? 0 : code;
    });
}
