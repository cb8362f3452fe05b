import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { client } from "../../lib/testing/client.js";
import { button, completeDialog, expect } from "./fixtures.js";
import { PASSWORD, ROOT } from "./installation.js";

function curl(url, key, example) {
  const file = join(ROOT, "examples", "envelopes", `${example}.json`);
  const answer = execFileSync("curl", [
    "-sS",
    "--fail-with-body",
    `${url}/api/v1/proposals`,
    "-H",
    `Authorization: Bearer ${key}`,
    "-d",
    `@${file}`,
  ]);
  return JSON.parse(answer);
}

/** From an empty installation to a verified export, as the README tells it. */
export async function doTheMainJob(installation, page) {
  const server = await installation.serve();
  await page.goto(server.output.match(/http\S+setup\S+/)[0]);
  await page.getByLabel("Email").fill("admin@example.com");
  await page.getByLabel("Password").fill(PASSWORD);
  await button(page, "Create the Admin").click();

  await page.getByRole("link", { name: "Create an agent key" }).click();
  await button(page, "Create key").click();
  const dialog = await completeDialog(page, "Create key", { "Agent name": "shop-agent" });
  const key = await dialog.getByRole("code").textContent();
  await button(dialog, "Done").click();
  await expect(page.getByRole("row", { name: /shop-agent/ })).not.toContainText(key);

  const proposal = ["refund", "email", "rows"].map((example) => curl(server.url, key, example)).at(-1);
  const agent = client(server.url, key);
  const path = `/proposals/${proposal.id}`;
  const waiting = agent.get(`${path}?wait=60`);

  await page.goto(proposal.url);
  const card = page.getByRole("article");
  await expect(page).toHaveTitle(/^\(3\)/);
  await expect(card).toContainText("nothing has run");
  await expect(card.getByRole("row", { name: /Update/ }).getByRole("cell")).toHaveText([
    "Update",
    "9007199254740993",
    "199.00 → 19.90",
    '7 → "7"',
    'null → ""',
  ]);
  await expect(card.getByRole("row", { name: /Delete/ }).getByRole("cell")).toHaveText([
    "Delete",
    "412",
    "4.60",
    "",
    '"null"',
  ]);
  await button(page, "Approve with a note").click();
  await completeDialog(page, "Approve", { "Note (optional)": "The old price was a typo" });

  const approved = await waiting;
  expect(approved.body).toMatchObject({
    status: "approved",
    decision: { by: { email: "admin@example.com" }, door: "browser", reason: "The old price was a typo" },
  });
  expect(approved.text).toContain('"reprice": 9007199254740993, "price": 19.90');
  const rechecks = [{ condition: "price_unchanged_since_read", passed: true }];
  expect((await agent.post(`${path}/claim`, { claim_id: "run-1", hash: proposal.hash, rechecks })).body.status).toBe(
    "executing",
  );
  expect(
    (await agent.post(`${path}/result`, { claim_id: "run-1", outcome: "succeeded", result: { rows: 2 } })).body.status,
  ).toBe("executed");
  await page.goto(proposal.url);
  await expect(card).toContainText("Executed · it ran once");

  await page.getByRole("link", { name: "Audit log" }).click();
  await page.getByLabel("Include content").check();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Export JSONL" }).click(),
  ]);
  const file = await download.path();
  expect(readFileSync(file, "utf8")).toContain('"price":19.90,"reprice":9007199254740993');
  const publicKey = await installation.run(["audit", "public-key"]);
  const offline = { env: { COUNTERSIGN_DATA: join(installation.folder, "none"), COUNTERSIGN_DATABASE_URL: "" } };
  expect(await installation.run(["audit", "verify", file, "--public-key", publicKey], offline)).toBe(
    "Verified 11 events of workspace default.",
  );
  expect(await installation.run(["audit", "verify", "--against", file])).toContain("Verified 11 events");
  await page.close();
  expect(server.log).toBe("");
}
