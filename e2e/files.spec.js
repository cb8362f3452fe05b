import { client } from "../lib/testing/client.js";
import { button, completeDialog, expect, test } from "./support/fixtures.js";

async function scribeOf(site) {
  const key = await site.run(["key", "create", "scribe", "--scope", "files:propose"]);
  async function propose(text, base_version, summary) {
    const url = `${site.url}/agent-api/v1/workspaces/default/files/${encodeURIComponent("memory/my notes.md")}/proposals`;
    const headers = { authorization: `Bearer ${key}` };
    const response = await fetch(url, {
      method: "POST",
      headers,
      body: JSON.stringify({ text, base_version, summary }),
    });
    expect(response.status).toBe(201);
    return response.json();
  }
  return { propose, read: async () => (await client(site.url, key).get("/files/memory/my%20notes.md")).body };
}

test("file edits are accepted, rejected and rebased, and an Editor edits and undoes directly", async ({ site }) => {
  const [scribe, page] = await Promise.all([scribeOf(site), site.browse("admin")]);
  const card = page.getByRole("article");
  async function accept({ url }) {
    if (url) await page.goto(url);
    await button(page, "Approve and save").click();
    await expect(card).toContainText("Executed");
  }
  await accept(await scribe.propose("one\r\ntwo\r\nthree", null));

  await page.goto((await scribe.propose("spam", 1)).url);
  await button(page, "Reject").click();
  await completeDialog(page, "Reject", { Reason: "No." });
  await expect(page.getByRole("status")).toContainText("Rejected #2");
  expect(await scribe.read()).toMatchObject({ text: "one\r\ntwo\r\nthree", version: 1 });

  const [first, second] = [
    await scribe.propose("ONE\r\ntwo\r\nthree", 1),
    await scribe.propose("one\r\ntwo\r\nTHREE", 1),
  ];
  await page.goto(`${site.url}/w/default/files`);
  await expect(page.getByRole("link", { name: "memory 2 waiting" })).toBeVisible();
  await accept(first);
  await page.goto(second.url);
  await expect(card).toContainText("Stale · nothing ran");
  await button(page, "Rebase").click();
  await accept({});
  expect(await scribe.read()).toMatchObject({ text: "ONE\r\ntwo\r\nTHREE", version: 3 });

  await card.getByRole("link", { name: "Activity" }).click();
  await expect(page.getByRole("main")).toContainText("scribe wrote version 3 of memory/my notes.md");
  await page.goto(`${site.url}/w/default/audit?type=file.edited`);
  await expect(page.getByRole("row", { name: "scribe wrote version 2 of memory/my notes.md" })).toBeVisible();

  await page.getByRole("link", { name: "Files", exact: true }).click();
  await page.getByRole("link", { name: "memory", exact: true }).click();
  await page.getByRole("link", { name: "my notes.md", exact: true }).click();
  await expect(page.getByRole("group", { name: "Version 3" })).toContainText("ONE\ntwo\nTHREE");
  await button(page, "Edit").click();
  await completeDialog(page, "Save", { Text: "ONE\n2\nTHREE" });
  await expect(page.getByRole("group", { name: "Version 4" })).toContainText("CRLF line endings, no final newline");
  expect(await scribe.read()).toMatchObject({ text: "ONE\r\n2\r\nTHREE" });

  await button(page, "Undo").click();
  await completeDialog(page, "Undo");
  await expect(page.getByRole("group", { name: "Version 5" })).toBeVisible();
  expect(await scribe.read()).toMatchObject({ text: "ONE\r\ntwo\r\nTHREE" });
});
