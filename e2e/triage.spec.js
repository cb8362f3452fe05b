import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { client } from "../lib/testing/client.js";
import { refund } from "../lib/testing/envelopes.js";
import { startModel } from "../lib/testing/model.js";
import { approveByKey, button, expect, rowsOf, test } from "./support/fixtures.js";
import { ROOT } from "./support/installation.js";

const example = (name) => JSON.parse(readFileSync(join(ROOT, `examples/envelopes/${name}.json`), "utf8"));

const viewLink = (page, name) => page.getByRole("navigation", { name: "Workspace" }).getByRole("link", { name });

test("20 mixed proposals are cleared by keyboard alone, and a second browser sees each decision", async ({ site }) => {
  const kinds = [
    refund(),
    example("rows"),
    example("email"),
    refund({ risk_class: "sensitive" }),
    { target_system: { name: "plan", operation: "review" }, action: {}, plan: example("plan") },
  ];
  const proposals = [];
  for (let key = 0; key < 20; key++)
    proposals.push(
      await site.agent.propose({ ...kinds[key % 5], idempotency_key: key, state_rechecks: [], approval: null }),
    );
  const [page, watcher] = await Promise.all([site.browse("editor"), site.browse("editor2")]);
  const dialog = page.getByRole("dialog");

  for (const [index, { id, risk, reversible }] of proposals.toReversed().entries()) {
    await expect(page.getByRole("article", { name: `Proposal ${id}`, exact: true })).toBeVisible();
    const key = "aarc"[index % 4];
    await (key === "a" ? approveByKey(page) : page.keyboard.press(key));
    if (key !== "a" || risk === "sensitive" || reversible === false) {
      await expect(dialog.getByRole("textbox")).toBeFocused();
      await page.keyboard.type("Seen.");
      await page.keyboard.press("Control+Enter");
    }
    await expect(viewLink(watcher, "Waiting for me")).toHaveText(`Waiting for me${19 - index || ""}`);
  }
  await expect(page.getByText("Nothing waits for you")).toBeVisible();
  await expect(watcher.getByRole("article")).toContainText("Approved by editor@example.com");
  const statuses = (await site.agent.get("/proposals")).body.items.map(({ status }) => status);
  expect(statuses).toEqual(Array(5).fill(["approved", "approved", "rejected", "needs_revision"]).flat());

  await page.keyboard.press("Control+k");
  await expect(dialog.getByRole("combobox")).toBeFocused();
  await page.keyboard.type("hist");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/view=history/);
  await page.keyboard.press("/");
  await page.keyboard.type("exchange rat");
  await expect(rowsOf(page)).toHaveCount(4);
});

test("300 proposals are filtered, grouped and approved in bulk, but for those that need their card", async ({
  site,
}) => {
  const mailer = client(site.url, await site.run(["key", "create", "mailer"]));
  await Promise.all([
    ...Array.from({ length: 150 }, (_none, key) =>
      site.agent.propose(refund({ idempotency_key: key, risk_class: key < 3 ? "sensitive" : "low" })),
    ),
    ...Array.from({ length: 150 }, (_none, key) => mailer.propose(refund({ idempotency_key: `m${key}` }))),
  ]);
  const page = await site.browse("editor");
  await page.getByLabel("Sort").selectOption("Riskiest");
  await expect(rowsOf(page).first()).toContainText("Sensitive");
  expect(await rowsOf(page).count()).toBeLessThan(30);

  await button(page, "Group by agent and operation").click();
  await expect(page.getByRole("listitem").filter({ hasText: "bot · stripe › refund" })).toContainText("150");
  await page.getByLabel("Select all of bot · stripe › refund").check();
  await page.keyboard.press("a");
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("group", { name: "Left out" })).toContainText("This action is sensitive");
  await button(dialog, "Approve 147").click();
  await expect(dialog.getByRole("heading", { name: "Approved 147 of 150" })).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(viewLink(page, "Waiting for me")).toContainText("153");

  await page.getByLabel("Filter by agent").selectOption("bot");
  await page.reload();
  await expect(page).toHaveURL(/agent=bot&sort=risk&group=agent/);
  await expect(rowsOf(page)).toHaveCount(3);

  await page.goto(`${site.url}/w/default/insights`);
  await expect(page.getByRole("row", { name: /^bot 147 approved 150/ })).toBeVisible();
  const admin = await site.browse("admin", "/w/default/insights?agent=bot");
  await admin.getByRole("link", { name: "Try a bounded rule" }).click();
  await expect(admin.getByLabel("Settings, as YAML")).toHaveValue(/routine-bot-stripe-refund/);
  await expect(admin.getByRole("heading", { name: "Replay" })).toBeVisible();
  await button(admin, "Save").click();
  await expect(admin.getByText("Version 1 is in force.", { exact: true })).toBeVisible();
  await admin.reload();
  await expect(button(admin, "Add a rule")).toBeEnabled();
  await expect(admin.getByRole("main").getByRole("alert")).toHaveCount(0);
  await expect(button(admin, "Save")).toBeDisabled();
});

test("a long list goes on loading over a slow link while proposals keep arriving", async ({ site }) => {
  await site.restart({ COUNTERSIGN_RATE_LIMIT: "0" });
  const propose = (key) => site.agent.propose(refund({ idempotency_key: key }));
  for (let key = 0; key < 610; key++) await propose(key);
  const page = await site.browse("editor", "/w/default/proposals?sort=oldest");
  await page.route("**/api/ui/default/proposals?*", (route) => sleep(300).then(() => route.continue()));
  await button(page, "Group by agent and operation").click();

  let key = 1_000;
  const listed = async () => {
    await propose(key++);
    const [heading = ""] = await page.getByRole("button", { name: /^bot/ }).allTextContents();
    return Number(/\d+$/.exec(heading));
  };
  await expect.poll(listed, { intervals: [50] }).toBeGreaterThan(600);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a review with a row diff is done at phone size, with the agent waiting and a model asked", async ({ site }) => {
  const model = await startModel(() => "<b>Nothing</b> speaks against it.");
  await site.restart({
    COUNTERSIGN_MODEL_URL: model.url,
    COUNTERSIGN_MODEL_NAME: "small",
    COUNTERSIGN_ALLOWED_HOSTS: model.host,
  });
  const { id } = await site.agent.propose({ ...example("rows"), approval: null });
  const waiting = site.agent.get(`/proposals/${id}?wait=60`);
  const page = await site.browse("editor", undefined, {
    viewport: { width: 390, height: 844 },
    hasTouch: true,
    isMobile: true,
  });
  await rowsOf(page).first().tap();
  const card = page.getByRole("article");
  await expect(card).toContainText("waiting now");
  await card.locator("ins").first().scrollIntoViewIfNeeded();
  await expect(card.locator("ins").first()).toBeInViewport({ ratio: 1 });

  await button(card, "Why?").tap();
  await card.getByLabel("Your question").fill("Any objection?");
  await button(card, "Ask").tap();
  await expect(card).toContainText("A model's answer<b>Nothing</b> speaks against it.");

  await expect(button(page, "Approve")).toBeInViewport({ ratio: 1 });
  await button(page, "Approve").tap();
  expect((await waiting).body.status).toBe("approved");
  await model.close();
});

test("ten tabs share one stream, which outlives its tab and a restart, and ends with access", async ({ site }) => {
  await site.run(["user", "add", "admin@example.com", "--role", "admin"]);
  const first = await site.browse("editor", undefined, { mayLoseServer: true });
  const [tabs, streams] = [[], []];
  first.context().on("request", (request) => request.url().endsWith("/api/live") && streams.push(request));
  await expect(first.getByText("Nothing waits for you")).toBeVisible();
  for (let count = 0; count < 9; count++) {
    tabs.push(await first.context().newPage());
    await tabs.at(-1).goto(`${site.url}/w/default/files`);
  }
  async function expectInEveryTab(count) {
    await site.agent.propose(refund({ idempotency_key: count }));
    for (const tab of tabs) await expect(tab).toHaveTitle(new RegExp(`^\\(${count}\\)`));
  }
  await expectInEveryTab(1);
  expect(streams.length).toBeLessThanOrEqual(1);

  await first.close();
  await expectInEveryTab(2);
  for (const tab of tabs.splice(2)) await tab.close();
  await site.restart();
  await expectInEveryTab(3);

  await site.run(["user", "remove", "editor@example.com"]);
  for (const tab of tabs) await expect(tab).toHaveURL(/sign-in/);
});

test("a change to the list keeps one that has not been drawn yet", async ({ site }) => {
  await site.agent.propose(refund());
  const page = await site.browse("editor");
  await expect(page.getByRole("article")).toBeVisible();
  const group = await button(page, "Group by agent and operation").elementHandle();
  await page.getByLabel("Sort").evaluate((sort, other) => {
    sort.value = "oldest";
    sort.dispatchEvent(new Event("change", { bubbles: true }));
    other.click();
  }, group);
  await expect(page).toHaveURL(/proposals\/1\?sort=oldest&group=agent$/);
});
