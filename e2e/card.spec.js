import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { refund } from "../lib/testing/envelopes.js";
import { approveByKey, button, cardOf, completeDialog, expect, statusesAt, test } from "./support/fixtures.js";
import { ROOT } from "./support/installation.js";
import { whileUninformed } from "./support/slow-link.js";

test("the empty inbox shows a request that works when pasted", async ({ site }) => {
  const page = await site.browse("editor");
  const command = await page.getByRole("figure", { name: "Request" }).getByRole("code").textContent();
  execSync(command, { env: { ...process.env, COUNTERSIGN_KEY: site.agent.credential }, stdio: "pipe" });
  await expect(cardOf(page, 1)).toContainText("Refund in stripe");
});

test("a card shows the message, the facts, the evidence and the raw envelope", async ({ site }) => {
  await site.agent.propose(readFileSync(join(ROOT, "examples/envelopes/email.json"), "utf8"));
  const page = await site.browse("editor");
  const card = cardOf(page, 1);
  await expect(card.getByRole("group", { name: "Message" })).toContainText(
    /billing@example.com.*Your plan renews on 1 April.*Hello,/s,
  );
  for (const fact of [
    "Send email for subscription sub_204",
    "No rule matches",
    "Any Editor or Admin · 0 of 1",
    "Cannot be undone",
    "Subscription still active",
    "7 d left",
  ]) {
    await expect(card).toContainText(fact);
  }
  await expect(card.getByRole("link", { name: "docs.example.com" })).toHaveAttribute(
    "href",
    "https://docs.example.com/prices",
  );
  await button(card, "Raw envelope").click();
  await expect(card).toContainText('"idempotency_key": "mail:sub_204:renewal-2027"');
});

test("an agent's text stays text, and the end of a long command can be read", async ({ site }) => {
  const markup = '<img src="http://127.0.0.1:1/x.png"><b>bold</b>';
  const command = `${"echo hello; ".repeat(416)}\u202e; rm -rf /data`;
  await site.agent.propose(
    refund(
      { summary: markup, source_evidence: [{ summary: markup, url: "javascript:alert(1)" }] },
      { command, text: "1", nothing: null, blank: "" },
    ),
  );
  const card = cardOf(await site.browse("editor"), 1);
  await expect(card.getByRole("heading", { level: 2 })).toHaveText(markup);
  await expect(card.locator("img, b, a:not([href^='/w/default/insights'])")).toHaveCount(0);
  await expect(card.getByRole("group", { name: "Action" }).getByRole("definition")).toHaveText([
    /^ch_/,
    "1000",
    '"1"',
    "null",
    '""',
  ]);
  await expect(card.getByRole("group", { name: "Command" })).toHaveText(/hello; U\+202E; rm -rf \/data$/);
  await expect(card.locator("mark")).toHaveText("U+202E");
});

test("a file diff shows words and line endings, and a huge one says what it folds", async ({ site }) => {
  const lines = (word) => Array.from({ length: 20_000 }, (_none, index) => `${word} line ${index}\n`).join("");
  const files = [
    ["one two\nsame\n", "one three\nsame\r\n"],
    [lines("old"), lines("new")],
    ["", `${"x".repeat(2_000_000)}THE END`],
  ];
  for (const [before, after] of files) {
    await site.agent.propose(refund({ changes: [{ kind: "file", path: "notes.txt", before, after }] }));
  }
  const row = (id) => ({
    kind: "row",
    table: "t",
    key: { id },
    before: { n: 0, same: 1 },
    after: { n: id + 1, same: 1 },
  });
  await site.agent.propose(refund({ changes: Array.from({ length: 10_000 }, (_none, id) => row(id)) }));

  const page = await site.browse("editor");
  await expect(cardOf(page, 4)).toContainText("10,000 rows updated");
  await page.getByRole("table").evaluate((table) => table.parentElement.scrollTo(0, 1e9));
  await expect(page.getByRole("cell", { name: "9999", exact: true })).toBeVisible();
  expect(await page.getByRole("row").count()).toBeLessThan(60);
  await button(page, "Show 1 unchanged column").click();
  await expect(page.getByRole("columnheader")).toHaveText(["Change", "id", "n", "same"]);
  await page.keyboard.press("j");
  await expect(cardOf(page, 3)).toContainText(/1,998,507 characters folded.*THE END/);
  await page.keyboard.press("j");
  await expect(cardOf(page, 2)).toContainText(/\+20,000 −20,000.*new line 0.*Showing 4 of 134 parts/s);
  await page.keyboard.press("j");
  await expect(cardOf(page, 1).locator("ins[class*=word-added]")).toHaveText(["three", "⟦CR⟧"]);
});

test("keys triage the inbox; a held key or a double click decides once; an arrival never moves the selection", async ({
  site,
}) => {
  for (const fields of [{}, {}, { risk_class: "sensitive" }, {}, {}]) await site.agent.propose(refund(fields));
  const page = await site.browse("editor");
  await expect(cardOf(page, 5)).toBeVisible();
  await site.agent.propose(refund({ summary: "An arrival" }));
  await expect(page.getByRole("link", { name: /An arrival/ })).toBeVisible();

  await expect(button(page, "Approve")).toBeEnabled();
  await page.keyboard.down("a");
  await expect(cardOf(page, 4)).toBeVisible();
  await expect(button(page, "Approve")).toBeEnabled();
  await page.keyboard.down("a");
  await page.keyboard.up("a");
  await page.keyboard.press("r");
  await page.getByLabel("Reason").pressSequentially("a reason, jk");
  await page.keyboard.press("Control+Enter");
  await expect(cardOf(page, 3)).toBeVisible();
  await approveByKey(page);
  await expect(page.getByRole("dialog")).toContainText("This action is sensitive.");
  await page.keyboard.press("Escape");
  await page.keyboard.press("j");
  await expect(cardOf(page, 2)).toBeVisible();
  await button(page, "Approve").dblclick({ delay: 100 });
  await expect(cardOf(page, 1)).toBeVisible();

  await page.keyboard.press("/");
  await page.keyboard.type("arrival");
  await expect(page.getByRole("list", { name: "Proposals" }).getByRole("link")).toHaveText([/An arrival/]);
  expect(await statusesAt(site.agent)).toEqual(["pending", "approved", "pending", "rejected", "approved", "pending"]);
  expect((await site.agent.get("/proposals/4")).body.decision.reason).toBe("a reason, jk");
});

test("whoever is second to decide is told who was first", async ({ site }) => {
  const { id, hash, url } = await site.agent.propose(refund());
  const page = await site.browse("editor", url);
  await expect(cardOf(page, id)).toBeVisible();
  const other = await site.api("editor2");
  await whileUninformed(page, async () => {
    await other.post(`/proposals/${id}/decisions`, { verdict: "reject", hash, reason: "Wrong charge" });
    await button(page, "Approve").click();
  });
  await expect(page.getByText("This proposal was already rejected by editor2@example.com.")).toBeVisible();
  await expect(cardOf(page, id)).toContainText("Wrong charge");
});

test("on a phone, a person resolves an unknown outcome", async ({ site }) => {
  const { id, hash } = await site.agent.propose(refund());
  await (await site.api("admin")).post(`/proposals/${id}/decisions`, { verdict: "approve", hash });
  await site.agent.post(`/proposals/${id}/claim`, { claim_id: "c", hash });
  await site.agent.post(`/proposals/${id}/result`, { claim_id: "c", outcome: "unknown" });

  const page = await site.browse("editor", undefined, { viewport: { width: 390, height: 844 } });
  await button(page, "Menu").click();
  await page.getByRole("link", { name: /Needs attention/ }).click();
  await page.getByRole("link", { name: /Refund in stripe/ }).click();
  await expect(cardOf(page, id)).toContainText("it may have run");
  await button(page, "Resolve").click();
  await completeDialog(page, "Resolve", { "What happened?": "It ran", "How do you know?": "It is in the dashboard" });
  await expect(cardOf(page, id)).toContainText("Resolved by editor@example.com: It is in the dashboard");
  expect(await statusesAt(site.agent)).toEqual(["executed"]);
});
