import { systemIn } from "../core/actor";
import { parseInput } from "../core/fields";
import type { Store } from "../store/store";
import type { TokenSubject } from "../targets/http/result-token";
import { targetResult } from "../targets/reported-result";
import { runCommand } from "../writer/run-command";

/** An HTTP target says how a call went. Its token shows it nothing but the status that results. */
export async function reportTargetResult(
  store: Store,
  { workspaceId, proposal: id, claimId }: TokenSubject,
  input: unknown,
) {
  const { outcome, result } = parseInput(targetResult, input);
  const { proposal } = await runCommand(store, systemIn(workspaceId), id, { type: "report", claimId, outcome, result });
  return { id, status: proposal.status };
}
