import { expect } from "vitest";
import { refusal, test } from "../testing/world";
import { DEFAULT_SETTINGS } from "./document";
import { applySettings, settingsHistory, showSettings } from "./versions";

const DENY = "rules:\n  - name: stop\n    outcome: deny\n    reason: >-\n      Not\n      today.\n";

test("a misspelt outcome is refused with its line, and the old settings stay", async ({ world }) => {
  await world.settings(DENY);
  expect((await refusal(world.settings(DENY.replace("deny", "denny")))).message).toMatch(/^Line 3 /);
  expect(await showSettings(world.store, world.admin)).toEqual({ version: 1, text: DENY });
  expect((await world.submit()).policy_decision).toMatchObject({ status: "deny", reason: "Not today." });
});

test("a file saved on Windows is the same settings", async ({ world }) => {
  await world.settings(DENY);
  expect(await world.settings(`\ufeff${DENY.replaceAll("\n", "\r\n")}`)).toMatchObject({ version: 1, changed: false });
});

test("of two Admins saving from one version, the second is told who was first", async ({ world }) => {
  const other = await world.person("other@example.com", "admin");
  const save = (by, text) => applySettings(world.store, by, { text, base_version: 0 });
  await save(world.admin, DENY);
  expect(await refusal(save(other, "default: deny\n"))).toMatchObject({
    code: "conflict",
    message: expect.stringContaining("admin@example.com has since saved version 1"),
  });
  expect(await settingsHistory(world.store, other)).toMatchObject([
    { version: 1, author: "admin@example.com", text: DENY, previous: DEFAULT_SETTINGS },
  ]);
});

test("a rule that nobody can satisfy is saved with a warning", async ({ world }) => {
  const { warnings } = await world.settings({
    rules: [{ name: "two", outcome: "escalate", approvers: ["role:admin", "viewer@example.com"], approvals: 2 }],
  });
  expect(warnings).toEqual(["Rule two needs 2 approvals, but 1 of its approvers can decide here today."]);
});

test("only Admins read or change settings", async ({ world: { store, editor, agent } }) => {
  for (const by of [editor, agent]) {
    for (const verb of [applySettings, showSettings]) {
      expect((await refusal(verb(store, by, { text: DENY }))).code).toBe("forbidden");
    }
  }
});
