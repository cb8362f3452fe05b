import { openai } from "@ai-sdk/openai";
import { generateText, stepCountIs, tool } from "ai";
import { gate } from "countersign-client";
import { z } from "zod";

const refund = tool({
  description: "Refund a charge.",
  inputSchema: z.object({ charge: z.string(), cents: z.int() }),
  execute: gate(
    {
      target: "stripe",
      operation: "refund",
      describe: ({ charge }) => ({ summary: `Refund charge ${charge}` }),
      key: (_action, { toolCallId }) => toolCallId,
      signal: (_action, { abortSignal }) => abortSignal,
    },
    async ({ charge, cents }) => `Refunded ${cents} cents of ${charge}.`,
  ),
});

const { text } = await generateText({
  model: openai.chat(process.env.OPENAI_MODEL ?? "gpt-4.1-mini"),
  tools: { refund },
  stopWhen: stepCountIs(5),
  prompt: "Refund $15 of charge ch_1001.",
});
console.log(text);
