import type { Actor, Agent } from "../../core/actor";
import { id, optional, text } from "../../core/fields";
import type { JsonObject } from "../../core/json/value";
import { requireExecutor } from "../../core/lifecycle/claim";
import { refuse } from "../../core/lifecycle/guards";
import { requirePermission } from "../../core/permissions";
import type { Policy } from "../../core/policy/rule";
import type { Capability } from "../../core/settings/settings";
import { argumentShape } from "../../core/targets/arguments";
import { capabilityOf } from "../../core/targets/commit";
import { sentenceCase } from "../../core/text";
import type { CapabilityEntry } from "../../proposals/capabilities";
import { capabilitiesFor, invokeCapability } from "../../proposals/capabilities";
import { executeProposal } from "../../proposals/execute";
import { loadProposal } from "../../proposals/get";
import { toolNameOf } from "../../settings/tool-names";
import type { Store } from "../../store/store";
import type { Tool } from "./tool";
import { onProposal, shown } from "./tool";

const DETAILS = {
  title: optional(text).describe("What reviewers see in their inbox."),
  reasoning: optional(text).describe("Why this should be done."),
  idempotency_key: optional(id).describe("Calls with the same key make one proposal."),
};

function proposingTool({ name, description, args }: CapabilityEntry): Tool {
  return {
    description: `${description ?? sentenceCase(name)} This only proposes it: follow \`next\` in the answer.`,
    needs: "proposeActions",
    input: { ...DETAILS, ...argumentShape(args) },
    run(call, given) {
      const isDetail = (field: string) => Object.hasOwn(DETAILS, field) && !Object.hasOwn(args, field);
      const detail = (field: string) => (isDetail(field) ? (given[field] ?? null) : null);
      const envelope = {
        summary: detail("title"),
        reason: detail("reasoning"),
        idempotency_key: detail("idempotency_key"),
        args: Object.fromEntries(Object.entries(given).filter(([field]) => !isDetail(field))),
      };
      return shown(call, invokeCapability(call.store, call.agent, name, envelope));
    },
  };
}

/** Executes, if `tool` is the one that completes this proposal. Refusals for its status come first. */
async function executeThrough(
  tool: string | undefined,
  store: Store,
  actor: Actor,
  reference: string,
  input: JsonObject,
) {
  requirePermission(actor, "execute");
  const { proposal, snapshot } = await loadProposal(store, actor, reference);
  requireExecutor(actor, proposal);
  const own = capabilityOf(proposal, snapshot.policy)?.completion_tool;
  if (proposal.status === "approved" && own !== tool) {
    throw refuse(proposal, "wrong_executor", `Use ${own ?? "execute_proposal"} to carry out this proposal.`);
  }
  return executeProposal(store, actor, reference, input);
}

export function executeUnlessCompleted(store: Store, actor: Actor, reference: string, input: JsonObject) {
  return executeThrough(undefined, store, actor, reference, input);
}

function completingTool(tool: string, served: [string, Capability][]): Tool {
  const all = served.map(([, { late_args: late }]) => late);
  // An argument that only some of them take cannot be required.
  const types = all
    .flatMap(Object.entries<string>)
    .map(([name, type]) => [name, all.every((late) => late[name] === type) ? type : type.replace(/\??$/, "?")]);
  return {
    description: `Carry out an approved proposal of type ${served.map(([name]) => name).join(" or ")}, once you have done its research. It runs at most once.`,
    needs: "execute",
    ...onProposal(argumentShape(Object.fromEntries(types)), (store, actor, reference, args) =>
      executeThrough(tool, store, actor, reference, { args }),
    ),
  };
}

/** One typed tool for each capability that the agent may use, and each completion tool that the settings name. */
export function capabilityTools(policy: Policy, agent: Agent): [string, Tool][] {
  const all = [...policy.capabilities];
  const completions = new Set(all.flatMap(([, { completion_tool: tool }]) => tool ?? []));
  return [
    ...capabilitiesFor(policy, agent).map((entry): [string, Tool] => [toolNameOf(entry.name), proposingTool(entry)]),
    ...[...completions].map((tool): [string, Tool] => [
      tool,
      completingTool(
        tool,
        all.filter(([, { completion_tool }]) => completion_tool === tool),
      ),
    ]),
  ];
}
