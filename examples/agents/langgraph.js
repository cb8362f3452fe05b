import { tool } from "@langchain/core/tools";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";
import { gate } from "countersign-client";
import { z } from "zod";

const refund = tool(
  gate(
    {
      target: "stripe",
      operation: "refund",
      describe: ({ charge }) => ({ summary: `Refund charge ${charge}` }),
      // A resumed node runs again from its start. With the call's id as the key, the refund does not.
      key: (_action, config) => config.toolCall?.id,
      signal: (_action, config) => config.signal,
    },
    async ({ charge, cents }) => `Refunded ${cents} cents of ${charge}.`,
  ),
  { name: "refund", description: "Refund a charge.", schema: z.object({ charge: z.string(), cents: z.int() }) },
);

const model = new ChatOpenAI({ model: process.env.OPENAI_MODEL ?? "gpt-4.1-mini" }).bindTools([refund]);

const graph = new StateGraph(MessagesAnnotation)
  .addNode("model", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
  .addNode("tools", new ToolNode([refund]))
  .addEdge(START, "model")
  .addConditionalEdges("model", toolsCondition)
  .addEdge("tools", "model")
  .compile();

const { messages } = await graph.invoke({ messages: [{ role: "user", content: "Refund $15 of charge ch_1001." }] });
console.log(messages.at(-1).content);
