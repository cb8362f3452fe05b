import { randomUUID } from "node:crypto";
import { startReceiver } from "./receiver.js";

/**
 * A loopback server that speaks OpenAI's chat completions. `reply` gets the request, and gives the text of an
 * answer or `{ tool, input }`.
 */
export async function startModel(reply) {
  const server = await startReceiver();
  server.answer = ({ body, response }) => {
    const said = reply(body);
    const call = said.tool && {
      id: `call_${randomUUID()}`,
      type: "function",
      function: { name: said.tool, arguments: JSON.stringify(said.input) },
    };
    const message = { role: "assistant", content: call ? null : said, ...(call && { tool_calls: [call] }) };
    response.setHeader("content-type", "application/json");
    return [
      200,
      {
        ...{ id: "chatcmpl-1", object: "chat.completion", created: 0, model: body.model },
        choices: [{ index: 0, message, finish_reason: call ? "tool_calls" : "stop" }],
        usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
      },
    ];
  };
  return server;
}
