import { createMcpHandler, ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { JsonObject } from "../../core/json/value";
import { whyForbidden } from "../../core/permissions";
import type { Policy } from "../../core/policy/rule";
import { Refusal } from "../../core/refusal";
import { toolNameOf } from "../../settings/tool-names";
import { asRefusal } from "../../store/outage";
import { recentSnapshot } from "../../workspace/snapshot";
import { jsonSchemaOf } from "../json-schema";
import { readJson } from "../request";
import { errorResponse, FAULT_MESSAGE } from "../respond";
import type { Call } from "../route";
import { TOOLS } from "./built-in-tools";
import { capabilityTools } from "./capability-tools";
import { listResources, RESOURCE_TEMPLATES, readResource } from "./resources";
import type { ToolCall } from "./tool";

const INSTRUCTIONS =
  "Countersign is an inbox where people review what you want to do. Propose, wait with get_proposal, and act only " +
  "when a proposal is approved. Every proposal has `next`, which says what to do now.";

function serverFor(call: ToolCall, policy: Policy): Server {
  const server = new Server(
    { name: "countersign", version: "1" },
    { capabilities: { tools: {}, resources: {} }, instructions: INSTRUCTIONS },
  );
  const tools = () =>
    [...Object.entries(TOOLS), ...capabilityTools(policy, call.agent)].filter(
      ([, { needs }]) => !whyForbidden(call.agent, needs),
    );

  server.setRequestHandler("tools/list", () => ({
    tools: tools().map(([name, { description, input, isReadOnly = false }]) => ({
      name,
      description,
      inputSchema: { ...(jsonSchemaOf(z.object(input)) as object), type: "object" as const },
      annotations: { readOnlyHint: isReadOnly },
    })),
  }));

  server.setRequestHandler("tools/call", async ({ params }) => {
    const tool = tools().find(([name]) => name === toolNameOf(params.name))?.[1];
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `This key has no tool named ${params.name}.`);
    // Text alone, because structured content would round the numbers in it.
    const answer = (text: string, isError: boolean) => ({ content: [{ type: "text" as const, text }], isError });
    try {
      return answer(await tool.run(call, (params.arguments ?? {}) as JsonObject), false);
    } catch (error) {
      return answer(await errorResponse(error).text(), true);
    }
  });

  const explain = (error: unknown): never => {
    const refusal = asRefusal(error);
    throw new ProtocolError(
      refusal ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError,
      refusal?.message ?? FAULT_MESSAGE,
    );
  };
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: RESOURCE_TEMPLATES }));
  server.setRequestHandler("resources/list", ({ params }) => listResources(call, params?.cursor).catch(explain));
  server.setRequestHandler("resources/read", ({ params }) => readResource(call, params.uri).catch(explain));
  return server;
}

/** Stateless: each request gets a server of its own, with the tools that its key allows at that moment. */
export async function serveMcp({ store, actor, request }: Call<object>): Promise<Response> {
  // With a person's token, a model could approve in that person's name.
  if (actor.type !== "agent") throw new Refusal("forbidden", "MCP takes an agent key, not a personal token.");
  if ((request.headers.get("origin") ?? store.url) !== store.url)
    throw new Refusal("forbidden", "MCP cannot be called from another site's page.");

  const parsedBody = await readJson(request);
  // The protocol has dropped batches, and one would count as a single request against the rate limit.
  if (Array.isArray(parsedBody)) throw new Refusal("invalid_json", "Send one message at a time.");
  const { policy } = await recentSnapshot(store, actor.workspaceId);
  const call: ToolCall = { store, agent: { ...actor, door: "mcp" }, signal: request.signal };
  return createMcpHandler(() => serverFor(call, policy)).fetch(request, { parsedBody });
}
