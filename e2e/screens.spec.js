// Each screen says what is so, and leads somewhere.

import { client } from "../lib/testing/client.js";
import { refund } from "../lib/testing/envelopes.js";
import { connectBilling } from "../lib/testing/targets.js";
import { button, cardOf, completeDialog, expect, rowsOf, statusesAt, test } from "./support/fixtures.js";

test("an approved proposal is withdrawn from its card, which then leads with that", async ({ site }) => {
  const page = await site.browse("editor", `${(await site.agent.propose(refund())).url}?view=history`);
  await button(page, "Approve").click();
  await button(page, "Withdraw").click();
  await expect(page.getByRole("link", { name: "Needs attention" })).toHaveText("Needs attention");
  await completeDialog(page, "Withdraw");
  await expect(cardOf(page, 1)).toContainText("Withdrawn.It had been approved by editor@example.com");
});

test("Renew says why it cannot be used, and an undone proposal names its undo", async ({ site }) => {
  const billing = await connectBilling(site, "sqlite");
  const agent = client(site.url, billing.key);
  const page = await site.browse("editor", (await agent.post("/capabilities/waive", { args: { ids: [1] } })).body.url);
  await button(page, "Approve and run").click();
  await button(page, "Undo").click();
  await completeDialog(page, "Undo");
  await expect(cardOf(page, 2)).toBeVisible();
  await expect(button(page, "Request changes")).toHaveCount(0);
  await button(page, "Approve and run").click();
  await cardOf(page, 2).getByRole("link", { name: "#1" }).click();
  await expect(cardOf(page, 1)).toContainText(/RollbackUndone by #2.*This was undone by #2/s);
  await expect(button(page, "Undo")).toHaveCount(0);

  await page.goto((await agent.post("/capabilities/waive", { args: { ids: [2] } })).body.url);
  await site.settings({ rules: [] });
  await site.run(["key", "revoke", "north"]);
  await expect(page.getByText(/key.*revoked/).first()).toBeVisible();
  await expect(page.getByRole("button", { name: /Renew|Restage/, disabled: false })).toHaveCount(0);
  await billing.close();
});

test("Why? follows a change of policy while it is open", async ({ site }) => {
  const page = await site.browse("editor", (await site.agent.propose(refund())).url);
  await button(page, "Why?").click();
  await expect(cardOf(page, 1)).toContainText("Why policy says so");
  const small = {
    name: "small",
    target: "stripe",
    operation: "refund",
    when: "action.amount_cents < 500",
    outcome: "allow",
  };
  await site.settings({ rules: [small] });
  await expect(page.getByRole("group", { name: "Rules that nearly matched" })).toContainText(
    /small.*action.amount_cents is 1000/s,
  );
});

test("saving a policy says first what it does to open proposals", async ({ site }) => {
  for (let count = 0; count < 2; count++) await site.agent.propose(refund());
  const page = await site.browse("admin", "/w/default/settings/policy");
  await page.getByLabel("Settings, as YAML").fill("default: deny\n");
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toContainText("2 open proposals will be denied, for good.");
  await completeDialog(page, "Cancel");
  expect(await statusesAt(site.agent)).toEqual(["pending", "pending"]);
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toContainText("2 open proposals");
  await site.agent.propose(refund());
  await completeDialog(page, "Save anyway");
  await expect(page.getByRole("dialog")).toContainText(/More proposals have arrived.*3 open proposals/);
  await completeDialog(page, "Save anyway");
  await expect.poll(() => statusesAt(site.agent)).toEqual(["denied", "denied", "denied"]);
});

test("History is filtered by status, and by days in the reader's own zone", async ({ site }) => {
  const { id, hash, created_at: at } = await site.agent.propose(refund());
  await site.agent.propose(refund());
  await (await site.api("editor2")).post(`/proposals/${id}/decisions`, { verdict: "reject", hash });
  const page = await site.browse("editor", "/w/default/proposals?view=history");
  await page.getByLabel("Filter by status").selectOption("Rejected");
  await expect(rowsOf(page)).toHaveText([/#1/]);

  const dayInTokyo = (days) => new Date(Date.parse(at) + (9 + 24 * days) * 3_600_000).toISOString().slice(0, 10);
  await page.getByLabel("To", { exact: true }).fill(dayInTokyo(-1));
  await expect(page.getByText("No matches")).toBeVisible();
  for (const label of ["From", "To"]) await page.getByLabel(label, { exact: true }).fill(dayInTokyo(0));
  await expect(rowsOf(page)).toHaveText([/#1/]);
});

test("a page is up to date after Back, and ignores a parameter that it does not know", async ({ site }) => {
  await site.agent.propose(refund({ affected_record: { type: "order", id: "7" } }));
  const page = await site.browse("admin", "/w/default/record?type=order&id=7&utm_source=mail");
  await expect(page.getByRole("main")).toContainText("bot proposed it");
  await page.goto(`${site.url}/w/default/insights?utm_source=mail`);
  await expect(page.getByRole("definition").first()).toHaveText("1");
  await page.getByRole("link", { name: "Files", exact: true }).click();
  await expect(button(page, "New file")).toBeVisible();
  await site.agent.propose(refund());
  await page.goBack();
  await expect(page.getByRole("definition").first()).toHaveText("2");

  const scribe = client(site.url, await site.run(["key", "create", "scribe", "--scope", "files:propose"]));
  await site.agent.propose({ target_system: { name: "t", operation: "o" }, action: {} });
  await scribe.propose({
    target_system: { name: "files", operation: "write" },
    action: { files: [{ path: "a.md", text: "a", base_version: null }] },
  });
  await page.goForward();
  await expect(page.getByRole("main")).toContainText("from scribe is waiting");
});

test("a file's diff keeps its styles in another workspace, and marks one number in a long paragraph", async ({
  site,
}) => {
  const paragraph = (days) => `${"Some words. ".repeat(400)}Refunds take ${days} days. ${"More words. ".repeat(400)}\n`;
  const [before, after] = [`short old\n${paragraph(14)}`, `short new\n${paragraph(30)}`];
  const inOther = ["--workspace", "other"];
  const agent = client(site.url, await site.run(["key", "create", "bot", ...inOther]));
  await agent.propose(refund({ changes: [{ kind: "file", path: "terms.md", before, after }] }));
  const page = await site.browse("editor");
  await site.run(["user", "add", "editor@example.com", "--role", "editor", ...inOther]);
  await page.reload();
  await page.getByLabel("Switch workspace").selectOption("other");
  await expect(cardOf(page, 1).getByRole("mark")).toHaveText(["14", "30"]);
  await expect(cardOf(page, 1).locator("ins[class*=word-added]")).not.toHaveCSS("background-color", "rgba(0, 0, 0, 0)");
});
