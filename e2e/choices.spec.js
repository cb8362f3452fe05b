// Nothing that a person chose or typed is lost silently.

import { client } from "../lib/testing/client.js";
import { refund } from "../lib/testing/envelopes.js";
import { connectBilling } from "../lib/testing/targets.js";
import { test as base, button, cardOf, completeDialog, expect } from "./support/fixtures.js";

const test = base.extend({
  /** An Editor on a proposal to delete invoices 1 to 3, with a refund listed after it. */
  async removal({ site }, use) {
    const billing = await connectBilling(site, "sqlite");
    await site.agent.propose(refund());
    const agent = client(site.url, billing.key);
    const { id, url } = (await agent.post("/capabilities/remove", { args: { ids: [1, 2, 3] } })).body;
    async function reviseTo(ids) {
      const { hash, envelope } = (await agent.get(`/proposals/${id}`)).body;
      await agent.post(`/proposals/${id}/revisions`, { hash, envelope: { ...envelope, action: { ids } } });
    }
    const invoices = () => billing.column("SELECT id FROM invoices ORDER BY id");
    await use({ page: await site.browse("editor", url), billing, reviseTo, invoices });
    await billing.close();
  },
});

test("a row that is unticked stays out of an approval in bulk", async ({ removal: { page, invoices } }) => {
  await page.getByLabel("Include id 2").uncheck();
  await page.keyboard.press("x");
  await page.keyboard.press("a");
  await expect(page.getByRole("dialog")).toContainText("2 rows deleted (invoices id 1; invoices id 3)");
  await completeDialog(page, "Approve 1");
  await expect.poll(invoices).toEqual(["2", "4", "5"]);
});

test("an untick outlasts moving away, Back, a reload, a return, a revision, an edit and a restage", async ({
  removal: { page, billing, reviseTo, invoices },
}) => {
  const expectUnticked = async (selected) => {
    await expect(cardOf(page, 2)).toContainText(`${selected} rows selected`);
    await expect(page.getByLabel("Include id 2")).not.toBeChecked();
  };
  await page.getByLabel("Include id 2").uncheck();
  await page.keyboard.press("j");
  await expect(cardOf(page, 1)).toBeVisible();
  await page.keyboard.press("k");
  await expectUnticked("2 of 3");

  await page.getByRole("link", { name: "3", exact: true }).click();
  await expect(page.getByRole("heading", { name: "Record activity" })).toBeVisible();
  await page.goBack();
  await expectUnticked("2 of 3");
  await page.reload();
  await expectUnticked("2 of 3");

  await page.getByRole("link", { name: "All open" }).click();
  await button(page, "Request changes").click();
  await completeDialog(page, "Request changes", { "What should change?": "Not the first" });
  await expect(cardOf(page, 2)).toContainText("Sent back");
  await reviseTo([2, 3]);
  await button(page, "Show revision 2").click();
  await expectUnticked("1 of 2");

  await button(page, "Edit").click();
  await completeDialog(page, "Save", { Ids: "[2, 4]" });
  await expect(cardOf(page, 2)).toContainText("revision 3");
  await billing.run("UPDATE invoices SET fee = 1 WHERE id = 4");
  await button(page, "Check now").click();
  await button(page, "Restage").click();
  await expect(cardOf(page, 2)).toContainText("revision 4");
  await expectUnticked("1 of 2");

  await button(page, "Approve 1 row and run").click();
  await expect.poll(invoices).toEqual(["1", "2", "3", "5"]);
  await expect(page.getByRole("group", { name: "Left out by a reviewer" })).toContainText("invoices id 2");
});

test("a second tab shares a comment, and cannot change the rows under an open dialog", async ({
  removal: { page },
}) => {
  await page.getByLabel("Include id 2").uncheck();
  await page.getByLabel("Your comment").fill("One.");
  const other = await page.context().newPage();
  await other.goto(page.url());
  await other.getByLabel("Your comment").press("End");
  await other.keyboard.type(" Two.");
  await expect(page.getByLabel("Your comment")).toHaveValue("One. Two.");

  await button(page, "Approve with a note").click();
  await other.getByLabel("Include id 2").check();
  await expect(page.getByRole("dialog")).toContainText("You have ticked other rows since");
  await expect(button(page.getByRole("dialog"), "Approve and run")).toBeDisabled();
  await other.close();
});

test("a reason is still there when a colleague's approval has run first", async ({ site, removal: { page } }) => {
  await button(page, "Reject").click();
  await page.getByLabel("Reason").fill("In collections");
  const colleague = await site.api("editor2");
  await colleague.post("/proposals/2/decisions", {
    verdict: "approve",
    hash: (await colleague.get("/proposals/2")).body.hash,
  });
  await page.reload();
  await expect(cardOf(page, 2)).toContainText("it was not sent: “In collections”");
});

test("an untick that could not be saved holds up the approval, also after moving away", async ({
  removal: { page },
}) => {
  const drop = (route) =>
    route.request().postData()?.includes("invoices id 1") ? route.fulfill({ status: 400 }) : route.continue();
  await page.route("**/w/default/proposals/*", drop);
  await page.getByLabel("Include id 1").click();
  await page.getByLabel("Include id 2").click();
  await page.keyboard.press("j");
  await expect(cardOf(page, 1)).toBeVisible();
  await page.keyboard.press("k");
  await expect(page.getByText("could not be saved")).toBeVisible();
  await expect(page.getByLabel("Include id 1")).toBeChecked();
  await expect(button(page, "Approve 2 rows and run")).toHaveAttribute("disabled");
  await button(page, "I have checked").click();
  await expect(button(page, "Approve 2 rows and run")).toBeEnabled();
});

test("a second approver sees which row was left out, and puts it back", async ({ site, removal: { page } }) => {
  const settings = JSON.parse(await site.run(["settings", "show"]));
  await site.settings({ ...settings, rules: [{ name: "pair", outcome: "require_approval", approvals: 2 }] });
  await page.getByLabel("Include id 2").uncheck();
  await button(page, "Approve 2 rows").click();
  await expect(page.getByRole("status").filter({ hasText: "It needs another" })).toBeVisible();

  const second = await site.browse("editor2", "/w/default/proposals/2");
  await button(second, "Put back invoices id 2").click();
  await expect(cardOf(second, 2)).toContainText(/3 rows deleted.*put 1 row back/s);
});

test("a revision that reads 200 more rows for the same envelope says so", async ({ site }) => {
  const where = { status: { arg: "status" } };
  const billing = await connectBilling(site, "sqlite", {
    waive: { args: { status: "string" }, where, set: { fee: { value: 0 } }, summary: "Waive" },
  });
  const agent = client(site.url, billing.key);
  const { id, hash, url } = (await agent.post("/capabilities/waive", { args: { status: "open" } })).body;
  const page = await site.browse("editor", url);
  await expect(cardOf(page, id)).toContainText("4 rows updated");
  const rows = Array.from({ length: 200 }, (_none, index) => `(${index + 10}, 'north', 1, 'open')`);
  await billing.run(`INSERT INTO invoices (id, tenant, fee, status) VALUES ${rows}`);
  await agent.post(`/proposals/${id}/revisions`, { hash });
  await expect(page.getByRole("group", { name: "What revision 2 changes" })).toContainText("Added: 200");
  await expect(cardOf(page, id)).not.toContainText("Nothing differs");
  await billing.close();
});

test("a comment, a reason and an edit are kept until they are sent, also when the agent revises", async ({ site }) => {
  const { id, hash, envelope, url } = await site.agent.propose(refund());
  const page = await site.browse("editor", url);
  const dialog = page.getByRole("dialog");
  await page.getByLabel("Your comment").fill("Which order?");
  await button(page, "Why?").click();
  await button(page, "Reject").click();
  await page.getByLabel("Reason").fill("Too much");
  await page.keyboard.press("Escape");
  await button(page, "Edit").click();
  await page.getByLabel("Amount cents").fill("750");
  await page.keyboard.press("Escape");
  await expect(page.getByText("You have an edit that is not saved")).toBeVisible();

  await page.reload();
  await expect(page.getByLabel("Your comment")).toHaveValue("Which order?");
  await button(page, "Comment").click();
  await expect(page.getByLabel("Your comment")).toHaveValue("");
  await button(page, "Reject").click();
  await expect(page.getByLabel("Reason")).toHaveValue("Too much");
  await page.keyboard.press("Escape");

  await button(page, "Edit").click();
  const action = { ...envelope.action, charge: "ch_new" };
  await site.agent.post(`/proposals/${id}/revisions`, { hash, envelope: { ...envelope, action } });
  await expect(dialog).toContainText("This proposal has been revised");
  await expect(button(dialog, "Save")).toBeDisabled();
  await page.keyboard.press("Escape");
  await button(page, "Show revision 2").click();
  await button(page, "Edit").click();
  await expect(dialog).toContainText("You began this edit on revision 1");
  await button(dialog, "Save").click();
  await expect(cardOf(page, id)).toContainText("revision 3");
  expect((await site.agent.get(`/proposals/${id}`)).body.envelope.action).toEqual({
    charge: "ch_new",
    amount_cents: 750,
  });

  await expect(page.getByLabel("Your comment")).toHaveValue("");
  await button(page, "Sign out").click();
  await page.waitForURL("**/sign-in**");
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("Too much");
});

test("a policy draft outlasts another tab and a reload, and is replaced only after asking", async ({ site }) => {
  await site.settings({ rules: [] });
  const page = await site.browse("admin", "/w/default/settings/policy");
  const editor = page.getByLabel("Settings, as YAML");
  await editor.fill("# Half written\n");
  await page.getByRole("link", { name: "Members" }).click();
  await expect(button(page, "Invite")).toBeVisible();
  await page.getByRole("link", { name: "Policy" }).click();
  await expect(editor).toHaveValue("# Half written\n");
  await page.reload();

  await button(page, "Use as the draft").click();
  await completeDialog(page, "Cancel");
  await expect(editor).toHaveValue("# Half written\n");
  await button(page, "Use as the draft").click();
  await completeDialog(page, "Discard the draft");
  await expect(editor).toHaveValue(/"rules":\[\]/);
});

test("a file's edit outlasts Escape, and shows what someone else saved meanwhile", async ({ site }) => {
  const [page, other] = await Promise.all(["editor", "editor2"].map((name) => site.browse(name, "/w/default/files")));
  await button(page, "New file").click();
  await completeDialog(page, "Save", { Path: "a.md", Text: "one\n" });
  await button(page, "Edit").click();
  await page.getByLabel("Text", { exact: true }).fill("one\nmine\n");
  await page.keyboard.press("Escape");

  await other.getByRole("link", { name: "a.md", exact: true }).click();
  await button(other, "Edit").click();
  await completeDialog(other, "Save", { Text: "one\ntheirs\n" });

  await button(page, "Edit (unsaved)").click();
  await expect(page.getByRole("group", { name: "What was saved since you started" })).toContainText("theirs");
  await expect(page.getByLabel("Text", { exact: true })).toHaveValue("one\nmine\n");
  await button(page, "I have merged it: keep my text").click();
  await completeDialog(page, "Save", { Text: "one\ntheirs\nmine\n" });
  await expect(other.getByRole("group", { name: "Version 3" })).toContainText("one\ntheirs\nmine");
});
