import { chromium } from "@playwright/test";
import { launchOptions } from "../support/chromium.js";
import { signIn } from "../support/fixtures.js";
import { settingsWith } from "./envelopes.js";
import { median } from "./load.js";
import { alongside, inMs, inSeconds, medianTime, report, timed, whole } from "./measure.js";

/** Times, inside the page, from a key press until what `selector` finds has changed. */
function pressAndWait([key, selector]) {
  const shown = () => document.querySelector(selector)?.textContent;
  const [before, start] = [shown(), performance.now()];
  for (const type of ["keydown", "keyup"]) {
    document.dispatchEvent(new KeyboardEvent(type, { key, code: `Key${key.toUpperCase()}`, bubbles: true }));
  }
  return new Promise((resolve) => {
    const look = () =>
      shown() && shown() !== before ? resolve(performance.now() - start) : requestAnimationFrame(look);
    look();
  });
}

export async function signInTo(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(`${url}/sign-in`);
  await signIn(page, "admin@example.com");
  await page.getByRole("article").waitFor();
  return page;
}

export async function timeBrowser(url) {
  const browser = await chromium.launch(launchOptions);
  try {
    const page = await signInTo(browser, url);
    const open = (query = "") =>
      page
        .goto(`${url}/w/default/proposals${query}`)
        .then(() => page.waitForFunction(() => document.querySelector("article")));
    console.log("\nIn the browser:");
    report("inbox, to its first card", inMs(await medianTime(9, () => open())));

    const [moves, decisions] = [[], []];
    for (let count = 0; count < 9; count++) {
      await page.waitForTimeout(600);
      moves.push(await page.evaluate(pressAndWait, ["j", "article h2"]));
      await page.waitForTimeout(600);
      decisions.push(await page.evaluate(pressAndWait, ["a", "main > [role=status]"]));
    }
    report("next card, after j", inMs(median(moves)));
    report("a decision confirmed, after a", inMs(median(decisions)));

    const cold = await browser.newPage({ storageState: await page.context().storageState() });
    await cold.goto(`${url}/w/default/proposals`, { waitUntil: "networkidle" });
    const scripts = await cold.evaluate(() =>
      performance
        .getEntriesByType("resource")
        .filter(({ name }) => name.endsWith(".js"))
        .map(({ encodedBodySize }) => encodedBodySize),
    );
    report("compressed script in a first load", `${whole(scripts.reduce((a, b) => a + b) / 1000)} KB`);
    await cold.close();

    await page.goto(`${url}/w/default/proposals?group=agent`);
    await page.getByText("Only the first 1,000").waitFor();
    await page.getByLabel("Select all of").check();
    await page.keyboard.press("a");
    const approveAll = page.getByRole("button", { name: "Approve 1,000" });
    await approveAll.click({ trial: true });
    report(
      "approve 1,000 in bulk",
      inMs(
        await timed(() =>
          approveAll.click().then(() => page.getByRole("heading", { name: "Approved 1,000" }).waitFor()),
        ),
      ),
    );

    await page.goto(`${url}/w/default/settings/policy`);
    await page.getByLabel("Settings, as YAML").fill(settingsWith(100));
    const replay = await alongside(url, async () => {
      await page.getByRole("button", { name: "Replay on past proposals" }).click();
      await page.getByRole("heading", { name: "Replay" }).waitFor({ timeout: 600_000 });
    });
    report(
      "replay of everything stored, 100 rules",
      `${inSeconds(replay.time)}; other requests: median ${inMs(replay.median)}, slowest ${inMs(replay.slowest)}`,
    );
  } finally {
    await browser.close();
  }
}
