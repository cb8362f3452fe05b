import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { client } from "../../lib/testing/client.js";
import { inMs, medianTime, report, whole } from "./measure.js";

/** Files, MCP and the commands, each at a usual size and at ten times that. */
export async function timeFeatures({ run, folder, token }, url) {
  const key = await run(["key", "create", "scribe", "--scope", "propose,files:write"]);
  const [agent, admin] = [client(url, key), client(url, token)];
  const write = (path, text, base_version) =>
    agent.propose({ target_system: { name: "files", operation: "write" }, action: { path, text, base_version } });
  const mcp = new Client({ name: "bench", version: "1" });
  await mcp.connect(
    new StreamableHTTPClientTransport(new URL(`${url}/api/mcp`), {
      requestInit: { headers: { authorization: `Bearer ${key}` } },
    }),
  );

  let stored = 0;
  for (const scale of [1, 10]) {
    const text = (mark) =>
      Array.from(
        { length: 200 * scale },
        (_none, line) => `Line ${line} of the team's notes, version ${line === 7 ? mark : 0}.\n`,
      ).join("");
    console.log(
      `\nAt ${scale} × (${100 * scale} files, ${whole(200 * scale)} lines each, actions of ${2 * scale} KB):`,
    );
    const first = stored;
    report(
      "write a file to a direct folder",
      inMs(await medianTime(100 * scale - first, () => write(`artifacts/${stored++}.md`, text(stored), null))),
    );
    report("read it", inMs(await medianTime(30, () => agent.get(`/files/artifacts/${first}.md`))));
    report("list files", inMs(await medianTime(30, () => agent.get("/files"))));
    const edit = async (index) => {
      const { id, hash } = await write(`memory/${scale}.md`, text(index), index || null);
      await admin.post(`/proposals/${id}/decisions`, { verdict: "approve", hash });
      await agent.get(`/proposals/${id}?wait=10`);
    };
    report("propose, approve and save an edit", inMs(await medianTime(20, edit)));

    const action = (index) => ({
      target_system: { name: "mail", operation: "send" },
      action: { index, text: "x".repeat(2_000 * scale) },
    });
    report(
      "MCP create_proposal",
      inMs(await medianTime(50, (index) => mcp.callTool({ name: "create_proposal", arguments: action(index) }))),
    );
    report("MCP tools/list", inMs(await medianTime(20, () => mcp.listTools())));

    const env = { COUNTERSIGN_URL: url, COUNTERSIGN_KEY: key };
    const file = join(folder, "envelope.json");
    writeFileSync(file, JSON.stringify(action(0)));
    report("countersign propose", inMs(await medianTime(5, () => run(["propose", file], { env }))));
  }
  await mcp.close();
}
