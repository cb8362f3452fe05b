import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { arrived, button, completeDialog, expect, test } from "./support/fixtures.js";
import { ROOT } from "./support/installation.js";

const envOf = (site) => ({ COUNTERSIGN_URL: site.url, COUNTERSIGN_KEY: site.agent.credential });

test("propose --wait ends with a code that a script can use", async ({ site }) => {
  const editor = await site.api("editor");
  const propose = (input, ...args) => site.attempt(["propose", "-", ...args], { input, env: envOf(site) });
  const exact =
    '\ufeff{"target_system":{"name":"stripe","operation":"refund"},\r\n"action":{"id":9007199254740993,"price":19.90}}';

  for (const [index, [verdict, code]] of [
    ["approve", 0],
    ["reject", 2],
    ["request_changes", 3],
  ].entries()) {
    const waiting = propose(exact, "--wait");
    const { id, hash } = await arrived(editor, index + 1);
    await editor.post(`/proposals/${id}/decisions`, { verdict, hash });
    expect(await waiting).toMatchObject({
      code,
      stdout: expect.stringContaining('{"id":9007199254740993,"price":19.90}'),
    });
  }
  expect(
    await Promise.all([propose(exact), propose(exact, "--timeout", "1"), propose("{"), propose("{}")]),
  ).toMatchObject([
    { code: 0 },
    { code: 5 },
    { code: 1, stdout: "" },
    { code: 1, stderr: expect.stringContaining("target_system: Required") },
  ]);
});

test("the Claude Code hook shows a command and a diff, passes edits and reasons back, and blocks on any error", async ({
  site,
}) => {
  const page = await site.browse("editor");
  const card = page.getByRole("article");
  const hook = (id, tool_name, tool_input, { event = "PreToolUse", args = [], env = {} } = {}) =>
    site.attempt(["hook", "claude", ...args], {
      env: { ...envOf(site), ...env },
      input: JSON.stringify({
        session_id: "s",
        cwd: site.folder,
        hook_event_name: event,
        tool_name,
        tool_input,
        tool_use_id: `toolu_${id}`,
      }),
    });
  const open = async (id) => page.goto((await arrived(site.agent, id)).url);

  const shell = hook(1, "Bash", { command: "rm -rf build /", description: "Clean up" });
  await open(1);
  await expect(card.getByRole("group", { name: "Command" })).toContainText("rm -rf build /");
  await button(page, "Edit").click();
  await completeDialog(page, "Save and approve", { Command: "rm -rf build" });
  expect(JSON.parse((await shell).stdout).hookSpecificOutput).toMatchObject({
    hookEventName: "PreToolUse",
    permissionDecision: "allow",
    updatedInput: { command: "rm -rf build", description: "Clean up" },
    additionalContext: expect.stringContaining("edited in review"),
  });
  expect(await hook(1, "Bash", {}, { event: "PostToolUse" })).toEqual({ code: 0, stdout: "", stderr: "" });
  expect((await site.agent.get("/proposals/1")).body.status).toBe("executed");

  const file_path = join(site.folder, "a.txt");
  const edit = { file_path, old_string: "one\ntwo", new_string: "one\n$& 2" };
  writeFileSync(file_path, "one\r\ntwo\r\n");
  const rejected = hook(2, "Edit", edit);
  await open(2);
  expect((await arrived(site.agent, 2)).changes).toMatchObject([
    { before: "one\r\ntwo\r\n", after: "one\r\n$& 2\r\n" },
  ]);
  await button(page, "Reject").click();
  await completeDialog(page, "Reject", { Reason: "Spell it out." });
  expect(await rejected).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining("Reason: Spell it out."),
  });

  const overtaken = hook(3, "Edit", edit);
  await open(3);
  writeFileSync(file_path, "changed meanwhile");
  await button(page, "Approve").click();
  expect(await overtaken).toMatchObject({ code: 2, stderr: expect.stringContaining("file_unchanged failed") });

  const failures = await Promise.all([
    hook(4, "Bash", { command: "ls" }, { args: ["--timeout", "3s"] }),
    hook(5, "Bash", { command: "ls" }, { args: ["--no-such-option"] }),
    hook(6, "Bash", { command: "ls" }, { env: { COUNTERSIGN_KEY: "wrong" } }),
    site.attempt(["--workspace", "default", "hook", "claude"], { input: "not JSON", env: envOf(site) }),
  ]);
  expect(failures).toMatchObject(Array(4).fill({ code: 2, stdout: "" }));
  expect((await site.agent.get("/proposals/4")).body.status).toBe("withdrawn");
});

test("a plan has its own card, is copied as Markdown once approved, and is marked done", async ({ site }) => {
  const { body: plan } = await site.agent.post(
    "/plans",
    readFileSync(join(ROOT, "examples/envelopes/plan.json"), "utf8"),
  );
  const page = await site.browse("editor", `${plan.url}?view=open`, {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await expect(page.getByRole("group", { name: "Changes" })).toContainText("await provider.fetch(currency)");
  await expect(button(page, "Edit")).toHaveCount(0);

  await button(page, "Approve").click();
  await button(page, "Copy as Markdown").click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/^# Cache exchange rates.*## Risks/s);
  await button(page, "Mark done").click();
  await completeDialog(page, "Mark done");
  await expect(page.getByRole("article")).toContainText("Marked done by editor@example.com");
});
