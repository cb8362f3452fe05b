import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { startModel } from "../../lib/testing/model.js";
import { arrived, expect, test } from "../support/fixtures.js";
import { ROOT } from "../support/installation.js";
import { npm } from "../support/npm.js";

const execute = promisify(execFile);
const EXAMPLES = join(ROOT, "examples/agents");
const REFUNDING = ["five-lines.js", "five-lines.py", "langgraph.js", "openai-agents.js", "vercel-ai.js"];
const folder = mkdtempSync(join(tmpdir(), "countersign-examples-"));

// Outside the checkout, so that the client has only what its own package holds.
test.beforeAll(async () => {
  test.setTimeout(300_000);
  cpSync(EXAMPLES, folder, { recursive: true, filter: (path) => !path.includes("node_modules") });
  cpSync(join(ROOT, "lib/client/python/countersign.py"), join(folder, "countersign.py"));
  const tarball = npm(ROOT, "pack", "./lib/client", "--silent", "--pack-destination", folder);
  npm(folder, "pkg", "set", `dependencies.countersign-client=file:${tarball}`);
  npm(folder, "install", "--no-audit", "--no-fund");
});

test.afterAll(() => rmSync(folder, { recursive: true }));

function start(file, site, model, cwd = folder) {
  const env = {
    ...{ COUNTERSIGN_URL: site.url, COUNTERSIGN_KEY: site.agent.credential },
    ...{ OPENAI_BASE_URL: `${model.url}/v1`, OPENAI_API_KEY: "unused", OPENAI_AGENTS_DISABLE_TRACING: "1" },
  };
  return execute(file.endsWith(".py") ? "python3" : process.execPath, [join(folder, file)], {
    cwd,
    env: { ...process.env, ...env },
  });
}

test("every example is tested here, and the README's snippet is one of them", () => {
  expect(readdirSync(EXAMPLES).filter((file) => /\.(js|py)$/.test(file))).toEqual([...REFUNDING, "planner.js"].sort());
  expect(readFileSync(join(ROOT, "README.md"), "utf8")).toContain(
    readFileSync(join(EXAMPLES, "five-lines.js"), "utf8"),
  );
});

test("each refunding example runs an edited action, and tells its model of a rejection", async ({ site }) => {
  const editor = await site.api("editor");
  const model = await startModel(({ messages }) =>
    messages.at(-1).role === "tool"
      ? `${messages.at(-1).content}`
      : { tool: "refund", input: { charge: "ch_1001", cents: 1500 } },
  );
  let id = 0;
  for (const file of REFUNDING) {
    await test.step(file, async () => {
      const approved = start(file, site, model);
      const { hash, envelope } = await arrived(editor, ++id);
      const { body: edited } = await editor.post(`/proposals/${id}/revisions`, {
        hash,
        envelope: { ...envelope, action: { ...envelope.action, cents: 900 } },
      });
      await editor.post(`/proposals/${id}/decisions`, { verdict: "approve", hash: edited.hash });
      expect((await approved).stdout).toBe("Refunded 900 cents of ch_1001.\n");
      expect((await editor.get(`/proposals/${id}`)).body.status).toBe("executed");
      if (!file.startsWith("five")) expect(envelope.idempotency_key).toMatch(/^call_/);

      const rejected = start(file, site, model);
      const second = await arrived(editor, ++id);
      await editor.post(`/proposals/${id}/decisions`, {
        verdict: "reject",
        hash: second.hash,
        reason: "Already refunded.",
      });
      expect((await rejected).stdout).toMatch(/^Not done: .* Reason: Already refunded\.\n$/);
    });
  }
  await model.close();
});

test("the planner can only look, and hands in a plan", async ({ site }) => {
  const project = join(site.folder, "project");
  mkdirSync(project);
  writeFileSync(join(project, "rates.ts"), "const rate = await provider.fetch(currency);\n");
  const script = [
    { tool: "list", input: {} },
    { tool: "search", input: { text: "provider" } },
    { tool: "read", input: { path: "rates.ts" } },
    { tool: "read", input: { path: "../secret" } },
    readFileSync(join(ROOT, "examples/envelopes/plan.json"), "utf8"),
  ];
  const [editor, model] = [await site.api("editor"), await startModel(() => script.shift())];
  const planner = start("planner.js", site, model, project);
  const { hash, target } = await arrived(editor, 1);
  await editor.post("/proposals/1/decisions", { verdict: "approve", hash });

  expect([target, (await planner).stdout]).toEqual(["plan", expect.stringContaining("The plan is approved")]);
  const { tools, messages } = model.calls.at(-1).body;
  expect(tools.map((tool) => tool.function.name)).toEqual(["list", "read", "search"]);
  expect(messages.filter(({ role }) => role === "tool").map(({ content }) => content)).toEqual([
    '["rates.ts"]',
    expect.stringContaining("rates.ts:1: const rate"),
    "const rate = await provider.fetch(currency);\n",
    expect.stringMatching(/outside this folder|ENOENT/),
  ]);
  await model.close();
});
