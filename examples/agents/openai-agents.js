import { Agent, run, setOpenAIAPI, tool } from "@openai/agents";
import { gate } from "countersign-client";
import { z } from "zod";

// So that OPENAI_BASE_URL may name any compatible server.
setOpenAIAPI("chat_completions");

const refund = tool({
  name: "refund",
  description: "Refund a charge.",
  parameters: z.object({ charge: z.string(), cents: z.int() }),
  execute: gate(
    {
      target: "stripe",
      operation: "refund",
      describe: ({ charge }) => ({ summary: `Refund charge ${charge}` }),
      key: (_action, _context, details) => details?.toolCall?.callId,
      signal: (_action, _context, details) => details?.signal,
    },
    async ({ charge, cents }) => `Refunded ${cents} cents of ${charge}.`,
  ),
});

const agent = new Agent({ name: "Billing", model: process.env.OPENAI_MODEL ?? "gpt-4.1-mini", tools: [refund] });
const { finalOutput } = await run(agent, "Refund $15 of charge ch_1001.");
console.log(finalOutput);
