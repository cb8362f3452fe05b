import type { JsonPath } from "../core/json/leaves";
import type { Problem, Settings } from "../core/settings/settings";

export const BUILT_IN_TOOLS = [
  "create_proposal",
  "get_proposal",
  "list_proposals",
  "revise_proposal",
  "withdraw_proposal",
  "comment_on_proposal",
  "execute_proposal",
  "claim_proposal",
  "report_result",
  "decide_proposal",
  "submit_plan",
  "list_files",
  "read_file",
  "propose_file_change",
] as const;

/** MCP allows dots in a tool's name, but the models' own APIs do not. */
export function toolNameOf(capability: string): string {
  return capability.replaceAll(".", "_");
}

/** Several capabilities may share a completion tool. No other name may stand for two tools. */
export function toolNameProblems({ capabilities }: Settings): Problem[] {
  const entries = Object.entries(capabilities);
  const taken = [...BUILT_IN_TOOLS, ...entries.map(([name]) => toolNameOf(name))];
  return entries.flatMap(([name, { completion_tool: tool, late_args: late }]) => {
    const problems: Problem[] = [];
    const add = (message: string, ...path: JsonPath) =>
      problems.push({ path: ["capabilities", name, ...path], message });
    if (taken.filter((one) => one === toolNameOf(name)).length > 1)
      add(`Its MCP tool would be ${toolNameOf(name)}, and that name is taken.`);
    if (tool && taken.includes(tool)) add("Another MCP tool has this name.", "completion_tool");
    if (tool && Object.keys(late).length === 0)
      add("A completion tool takes late_args, and there are none.", "completion_tool");
    if (tool && Object.hasOwn(late, "proposal_id"))
      add("The completion tool takes this name for the proposal.", "late_args", "proposal_id");
    return problems;
  });
}
