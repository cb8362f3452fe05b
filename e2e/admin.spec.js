import { client } from "../lib/testing/client.js";
import { refund } from "../lib/testing/envelopes.js";
import { button, completeDialog, expect, signIn, test } from "./support/fixtures.js";
import { PASSWORD } from "./support/installation.js";
import { holdBack } from "./support/slow-link.js";

/** Presses a button in the row that holds `name`, or on the page, and completes its dialog. */
async function act(page, name, label, fields) {
  await button(name ? page.getByRole("row").filter({ hasText: name }) : page, label).click();
  return completeDialog(page, label, fields);
}

async function secretFrom(dialog) {
  const secret = await dialog.getByRole("code").textContent();
  await button(dialog, "Done").click();
  return secret;
}

test("an Admin invites, promotes, resets and removes a member, and it is all in the log", async ({
  site,
  openPage,
}) => {
  const page = await site.browse("admin", "/w/default/settings/members");
  const guest = await openPage();
  const invitation = await secretFrom(await act(page, null, "Invite", { Email: "new@example.com", Role: "Viewer" }));
  await guest.goto(invitation);
  await guest.getByLabel("Password").fill(PASSWORD);
  await button(guest, "Join").click();
  await expect(guest.getByRole("navigation")).toContainText("new@example.comViewer");
  await guest.goto(invitation);
  await expect(guest.getByText("This link has been used")).toBeVisible();

  await page.reload();
  await act(page, "new@", "Change role", { Role: "Editor" });
  await expect(page.getByRole("row", { name: /new@/ })).toContainText("Editor");
  await guest.goto(await secretFrom(await act(page, "new@", "Reset password")));
  await guest.getByLabel("Password").fill("another password");
  await button(guest, "Save and sign in").click();
  await expect(guest.getByRole("navigation")).toContainText("new@example.comEditor");

  await act(page, "new@", "Remove");
  await guest.waitForURL("**/sign-in**");
  await signIn(guest, "new@example.com", "another password");
  await expect(guest.getByText("do not match")).toBeVisible();
  await expect(await act(page, "admin@", "Remove")).toContainText("is the last Admin");

  await page.goto(`${site.url}/w/default/audit`);
  await page.getByRole("combobox", { name: "Event" }).selectOption("member.*");
  await page.getByLabel("Actor").fill("admin@example.com");
  await button(page, "Filter").click();
  await expect(page.getByRole("table").getByRole("code")).toHaveText([
    "member.removed",
    "member.reset_issued",
    "member.role_changed",
    "member.invited",
  ]);
});

test("keys, tokens and workspaces are managed from their pages", async ({ site }) => {
  const page = await site.browse("admin", "/w/default/settings/keys");
  const statusWith = async (secret) => (await client(site.url, secret).get("/proposals")).status;
  await expect(
    (await act(page, null, "Create key", { "Agent name": "bot" })).getByText("has a key already"),
  ).toBeVisible();
  await page.keyboard.press("Escape");
  const rotated = await secretFrom(await act(page, "bot", "Rotate"));
  expect([await statusWith(site.agent.credential), await statusWith(rotated)]).toEqual([401, 200]);
  await act(page, "bot", "Revoke");
  await expect(page.getByRole("row", { name: /bot/ })).toContainText(/Revoked.*just now/);
  expect(await statusWith(rotated)).toBe(401);

  await page.getByRole("link", { name: "Personal tokens" }).click();
  const token = await secretFrom(await act(page, null, "Create token", { Name: "Laptop" }));
  expect(await statusWith(token)).toBe(200);
  await act(page, "Laptop", "Revoke");
  await expect(page.getByText("No tokens yet.")).toBeVisible();
  expect(await statusWith(token)).toBe(401);

  await page.getByRole("link", { name: "Workspaces" }).click();
  await act(page, null, "Create workspace", { Name: "Support team", Slug: "support" });
  await page.getByRole("link", { name: "Support team" }).click();
  await expect(page).toHaveTitle("Support team · Countersign");
});

test("a rule is added from the form, replayed, and saved", async ({ site }) => {
  const editor = await site.api("editor");
  const { id, hash } = await site.agent.propose(refund({ summary: "A doubtful refund" }, { amount_cents: 2000 }));
  await editor.post(`/proposals/${id}/decisions`, { verdict: "reject", hash });
  for (const amount_cents of [500, 9000]) await site.agent.propose(refund({}, { amount_cents }));

  const page = await site.browse("admin", "/w/default/settings/policy");
  await button(page, "Add a rule").click();
  await completeDialog(page, "Add to the draft and replay", {
    "Rule name": "small-refunds",
    Target: "stripe",
    Operation: "refund",
    "Only when the field": "amount_cents",
    Value: "2500",
    Then: "Allow",
    Reason: "Small refunds are routine.",
  });
  await expect(page.getByText("This draft would allow 1 proposal that a person rejected.")).toBeVisible();
  await expect(page.getByRole("row")).toHaveText([/Proposal/, /A doubtful refund.*A person rejected it/, /#2/]);
  expect((await site.agent.propose(refund({}, { amount_cents: 100 }))).status).toBe("pending");

  await button(page, "Save").click();
  await expect(page.getByText("Version 1 is in force.", { exact: true })).toBeVisible();
  expect((await site.agent.propose(refund({}, { amount_cents: 100 }))).policy_decision).toMatchObject({
    status: "allow",
    reason: "Small refunds are routine.",
  });
  await button(page, "Show changes").click();
  await expect(page.getByRole("listitem").filter({ hasText: "Version 1" })).toContainText(
    /by admin@example.com.*name: small-refunds/s,
  );
});

test("a mistake names its line, and one Admin cannot overwrite another", async ({ site }) => {
  const page = await site.browse("admin", "/w/default/settings/policy");
  const editor = page.getByLabel("Settings, as YAML");
  await editor.fill("rules:\n  - name: stop\n    outcome: denny\n");
  await button(page, "Save").click();
  await expect(page.getByText(/^Line 3 .*Must be one of/)).toBeVisible();

  await site.run(["settings", "apply", "-"], { input: "default: deny\n" });
  await editor.fill("rules:\n  - name: stop\n    outcome: deny\n");
  await button(page, "Save").click();
  await expect(page.getByText("operator has since saved version 1")).toBeVisible();
  await expect(page.getByRole("group", { name: "What was saved since you started" })).toContainText("deny");
  await expect(editor).toHaveValue(/name: stop/);
  expect(await site.run(["settings", "show"])).toBe("default: deny");
});

test("no control takes a change that it would lose, while the page's script is still loading", async ({ site }) => {
  const page = await site.browse("admin");
  const scripts = await holdBack(page, "**/_next/**/*.js");
  await page.goto(`${site.url}/w/default/audit`, { waitUntil: "commit" });
  await expect(page.getByLabel("Include content")).toBeVisible();
  await expect(page.locator("input:enabled, select:enabled, button:enabled")).toHaveCount(0);

  scripts.release();
  await page.getByLabel("Include content").check();
  await expect(page.getByRole("link", { name: "Export JSONL" })).toHaveAttribute("href", /content=true/);
});
