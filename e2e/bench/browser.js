import { chromium } from "@playwright/test";
import { launchOptions } from "../support/chromium.js";
import { signIn } from "../support/fixtures.js";
import { settingsWith } from "./envelopes.js";
import { median } from "./load.js";

async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Times, inside the page, from a key press until another card has been painted. */
function pressAndWait(key) {
  const shown = () => document.querySelector("article")?.ariaLabel;
  const [before, start] = [shown(), performance.now()];
  document.dispatchEvent(new KeyboardEvent("keydown", { key, code: `Key${key.toUpperCase()}`, bubbles: true }));
  document.dispatchEvent(new KeyboardEvent("keyup", { key, code: `Key${key.toUpperCase()}`, bubbles: true }));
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

export async function timeBrowser(url, report) {
  const browser = await chromium.launch(launchOptions);
  try {
    const page = await signInTo(browser, url);
    const [loads, moves, probes] = [[], [], []];
    for (let count = 0; count < 9; count++) {
      loads.push(
        await milliseconds(() =>
          page
            .goto(`${url}/w/default/proposals`)
            .then(() => page.waitForFunction(() => document.querySelector("article"))),
        ),
      );
      await page.waitForTimeout(300);
      moves.push(await page.evaluate(pressAndWait, "j"));
    }
    console.log("\nIn the browser:");
    report("inbox, to its first card", `${median(loads).toFixed(0)} ms`);
    report("next card, after j", `${median(moves).toFixed(0)} ms`);

    await page.goto(`${url}/w/default/settings/policy`);
    await page.getByLabel("Settings, as YAML").fill(settingsWith(100));
    let isOver = false;
    const replay = milliseconds(async () => {
      await page.getByRole("button", { name: "Replay on past proposals" }).click();
      await page.getByRole("progressbar").waitFor();
      await page.getByRole("heading", { name: "Replay" }).waitFor({ timeout: 600_000 });
    }).finally(() => {
      isOver = true;
    });
    while (!isOver) {
      probes.push(await milliseconds(() => fetch(`${url}/api/v1/health`).then((response) => response.text())));
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
    report("replay of everything stored, 100 rules", `${((await replay) / 1000).toFixed(1)} s`);
    report(
      "other requests meanwhile",
      `median ${median(probes).toFixed(0)} ms, slowest ${Math.max(...probes).toFixed(0)} ms`,
    );
  } finally {
    await browser.close();
  }
}
