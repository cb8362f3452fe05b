// Nothing is decided unseen.

import { readFileSync } from "node:fs";
import { client } from "../lib/testing/client.js";
import { refund } from "../lib/testing/envelopes.js";
import { approveByKey, button, cardOf, completeDialog, expect, rowsOf, statusesAt, test } from "./support/fixtures.js";
import { holdBack } from "./support/slow-link.js";

async function proposeMany(agent, count, fields = () => ({})) {
  const proposals = [];
  for (let index = 0; index < count; index++) proposals.push(await agent.propose(refund(fields(index))));
  return proposals;
}

test("a press just after the next card appears decides nothing, nor one that began then", async ({ site }) => {
  await proposeMany(site.agent, 2);
  const page = await site.browse("editor");
  await expect(cardOf(page, 2)).toBeVisible();
  // In the page, so that a slow machine cannot stretch the gap.
  await page.evaluate(() => {
    const watcher = new MutationObserver(() => {
      if (!document.querySelector("[aria-label='Proposal 1']")) return;
      watcher.disconnect();
      setTimeout(() => {
        for (const type of ["keydown", "keyup"])
          document.body.dispatchEvent(new KeyboardEvent(type, { key: "a", code: "KeyA", bubbles: true }));
        document
          .querySelector("[aria-keyshortcuts=a]")
          .dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
      }, 100);
    });
    watcher.observe(document.body, { childList: true, subtree: true });
  });
  await approveByKey(page);
  await expect(page.getByText("#1 had only just appeared")).toBeVisible();
  await expect(button(page, "Approve")).toBeEnabled();
  await button(page, "Approve").dispatchEvent("click", { detail: 1 });

  await page.getByLabel("Your comment").fill("Sent after any approval would have been");
  await button(page, "Comment").click();
  await expect(cardOf(page, 1)).toContainText("commented");
  expect(await statusesAt(site.agent)).toEqual(["pending", "approved"]);
});

test("after a search or a filter, the keys decide only a card of the new list", async ({ site }) => {
  await site.agent.propose(refund({ summary: "Wanted", risk_class: "low" }));
  await proposeMany(site.agent, 2);
  const page = await site.browse("editor");
  await expect(button(page, "Approve")).toBeEnabled();

  const lists = await holdBack(page, "**/api/ui/default/proposals?*");
  await page.keyboard.press("/");
  await page.keyboard.type("wanted");
  await page.keyboard.press("Enter");
  for (const key of ["a", "j", "x", "a"]) await page.keyboard.press(key);
  await expect(page.getByRole("article")).toHaveCount(0);
  lists.release();
  await expect(cardOf(page, 1)).toBeVisible();

  await page.goto(`${site.url}/w/default/proposals/3?q=wanted`);
  await expect(button(page, "Approve")).toBeEnabled();
  await page.keyboard.press("a");

  await page.goto(`${site.url}/w/default/proposals`);
  const filter = page.getByLabel("Filter by risk");
  await filter.focus();
  await filter.selectOption("low");
  await expect(cardOf(page, 1)).toBeVisible();
  await page.keyboard.press("r");
  await expect(page.getByRole("dialog")).toContainText("Reject: Wanted");
  await expect(filter).toHaveValue("low");
  expect(await statusesAt(site.agent)).toEqual(["pending", "pending", "pending"]);
});

test("a rejection shows an approval that came meanwhile, and overturns it only if told to", async ({ site }) => {
  const proposals = await proposeMany(site.agent, 4);
  const [page, colleague] = await Promise.all([site.browse("editor"), site.api("editor2")]);
  const approve = ({ id, hash }) => colleague.post(`/proposals/${id}/decisions`, { verdict: "approve", hash });
  const dialog = page.getByRole("dialog");

  await button(page, "Reject").click();
  await dialog.getByLabel("Reason").fill("   ");
  await button(dialog, "Reject").click();
  await expect(dialog.locator("textarea:invalid")).toBeVisible();
  await dialog.getByLabel("Reason").fill("No");
  await approve(proposals[3]);
  await expect(dialog).toContainText("editor2@example.com approved it");
  await expect(button(dialog, "Reject")).toBeDisabled();
  await button(dialog, "Go on anyway").click();
  await button(dialog, "Reject").click();
  await expect(cardOf(page, 4)).toContainText("Rejected by editor@example.com");

  for (const id of [1, 2, 3]) await page.getByLabel(`Select #${id}`).check();
  await page.keyboard.press("r");
  await approve(proposals[1]);
  await expect(dialog.getByRole("group", { name: "Left out" })).toContainText(
    "already approved by editor2@example.com",
  );
  await completeDialog(page, "Reject 2", { Reason: "No" });
  await expect(dialog.getByRole("heading", { name: "Rejected 2 of 3" })).toBeVisible();
  expect(await statusesAt(site.agent)).toEqual(["rejected", "approved", "rejected", "rejected"]);
});

test("Select all takes all 150, shows their actions with totals, and says what still waits", async ({ site }) => {
  await site.settings({ rules: [{ name: "pair", outcome: "require_approval", approvals: 2 }] });
  await proposeMany(site.agent, 150, (index) => ({
    summary: "A $10 refund",
    action: { charge: `ch_${index}`, cents: index === 7 ? 90_000 : 1_000 },
  }));
  const page = await site.browse("editor");
  await page.getByLabel("Select #150").check();
  await button(page, "Select all").click();
  const selection = page.getByRole("region", { name: "Selection" });
  await expect(selection).toContainText("150 selected");
  for (const pressed of ["true", "false"]) {
    await page.keyboard.press("g");
    await expect(button(page, "Group by agent and operation")).toHaveAttribute("aria-pressed", pressed);
    await expect(selection).toContainText("150 selected");
  }

  await page.keyboard.press("a");
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("columnheader")).toHaveText(["Proposal", "charge", "cents"]);
  await expect(dialog).toContainText("Total cents: 239000");
  await expect(dialog.getByRole("mark")).toHaveText([/90000/]);
  await expect(dialog.getByRole("mark")).toBeInViewport();
  await button(dialog, "Approve 150").click();
  await expect(dialog.getByRole("heading", { level: 2 })).toHaveText(
    "Approved 0 of 150; 150 still need another approval",
  );
});

test("Select all takes the list that is being loaded, and ticks do not come back with a filter", async ({ site }) => {
  await proposeMany(site.agent, 3);
  await client(site.url, await site.run(["key", "create", "mailer"])).propose(refund());
  const page = await site.browse("editor");
  await page.getByLabel("Select #1").check();
  const lists = await holdBack(page, "**/api/ui/default/proposals?*");
  await page.getByLabel("Filter by agent").selectOption("mailer");
  await page.keyboard.press("Control+k");
  await page.getByRole("option", { name: "Select all that are listed" }).click();
  const selection = page.getByRole("region", { name: "Selection" });
  await expect(selection).toContainText("Selecting…");
  lists.release();
  await expect(selection).toContainText("1 selected");
  await expect(page.getByLabel("Select #4")).toBeChecked();
  await page.getByLabel("Filter by agent").selectOption("");
  await expect(rowsOf(page)).toHaveCount(4);
  await expect(selection).toHaveCount(0);
});

test("arrivals and others' decisions move no row under the pointer", async ({ site }) => {
  const proposals = await proposeMany(site.agent, 3);
  const [page, colleague] = await Promise.all([site.browse("editor"), site.api("editor2")]);
  const box = await page.getByLabel("Select #1").boundingBox();
  await page.mouse.move(box.x + 8, box.y + 8, { steps: 5 });
  await colleague.post("/proposals/2/decisions", { verdict: "reject", hash: proposals[1].hash });
  await proposeMany(site.agent, 2);
  await expect(button(page, "Show 2 new")).toBeVisible();
  await page.mouse.down();
  await page.mouse.up();
  await expect(page.getByLabel("Select #1")).toBeChecked();
  await page.mouse.move(900, 500);
  await expect(rowsOf(page)).toHaveText([/#5/, /#4/, /#3/, /#1/]);
});

test("an export goes by the dates that are typed, whether or not Filter was pressed", async ({ site }) => {
  await site.agent.propose(refund());
  const page = await site.browse("admin", "/w/default/audit");
  const link = page.getByRole("link", { name: "Export CSV" });
  const downloads = [];
  page.on("download", (download) => downloads.push(download));
  await expect(button(page, "Filter")).toBeEnabled();
  await page.getByLabel("To (UTC)").pressSequentially("01");
  await link.click();
  await page.getByLabel("To (UTC)").fill("2020-01-31");
  await link.click();
  await expect(page.getByText("No events match these filters.")).toBeVisible();
  await expect.poll(() => downloads.map((one) => one.url())).toEqual([expect.stringContaining("to=2020-01-31")]);
  expect(readFileSync(await downloads[0].path(), "utf8")).not.toContain("proposal.created");
});
