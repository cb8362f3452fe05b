import { z } from "zod";
import type { Actor, Agent } from "../../core/actor";
import { id, parseInput } from "../../core/fields";
import type { JsonObject } from "../../core/json/value";
import type { Permission } from "../../core/permissions";
import type { Store } from "../../store/store";
import { present } from "../../views/present";
import type { Loaded } from "../../workspace/loaded";

export interface ToolCall {
  store: Store;
  agent: Agent;
  signal: AbortSignal;
}

export interface Tool {
  description: string;
  needs: Permission;
  /** Shown to the model. The verb behind the tool does the checking. */
  input: z.ZodRawShape;
  isReadOnly?: true;
  /** Answers with JSON text. */
  run(call: ToolCall, args: JsonObject): Promise<string>;
}

const proposalId = id.describe("The proposal's number, or its wrp:// handle.");

export async function shown({ store, agent }: ToolCall, loaded: Promise<Loaded>): Promise<string> {
  return present(store, agent, await loaded, "mcp");
}

type ProposalVerb = (
  store: Store,
  actor: Actor,
  reference: string,
  input: JsonObject,
  signal: AbortSignal,
) => Promise<Loaded>;

/** A tool on one proposal: its other arguments go to the verb, and the proposal comes back. */
export function onProposal(input: z.ZodRawShape, verb: ProposalVerb): Pick<Tool, "input" | "run"> {
  return {
    input: { proposal_id: proposalId, ...input },
    run(call, args) {
      const { proposal_id: _id, ...fields } = args;
      const reference = parseInput(z.object({ proposal_id: proposalId }), args).proposal_id;
      return shown(call, verb(call.store, call.agent, reference, fields, call.signal));
    },
  };
}
