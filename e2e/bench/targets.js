// npm run bench -- --targets. The method is in docs/performance.md.
import { chromium } from "@playwright/test";
import { client } from "../../lib/testing/client.js";
import { connectBilling, ENGINES } from "../../lib/testing/targets.js";
import { launchOptions } from "../support/chromium.js";
import { install, PASSWORD } from "../support/installation.js";
import { signInTo } from "./browser.js";
import { median } from "./load.js";

const ROUNDS = 3;
const SIZES = [1_000, 10_000];

async function timed(call, status) {
  const start = performance.now();
  const answer = await call();
  if (answer.status !== status || answer.body.status === "failed") throw new Error(answer.text.slice(0, 500));
  return { ...answer.body, milliseconds: performance.now() - start };
}

/** Scrolls the diff by three rows a frame, and returns the time between frames. */
async function scrollFrames(table) {
  const frames = [];
  for (let last = await new Promise(requestAnimationFrame); frames.length < 240; ) {
    table.parentElement.scrollBy(0, 111);
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames.sort((a, b) => a - b);
}

async function timeScrolling(url, proposal) {
  const browser = await chromium.launch(launchOptions);
  try {
    const page = await signInTo(browser, url);
    const start = performance.now();
    await page.goto(proposal.url);
    await page.getByLabel("Include id 100", { exact: true }).waitFor();
    const opened = performance.now() - start;
    const frames = await page.getByRole("table").evaluate(scrollFrames);
    console.log(
      `A 10,000-row card opens in ${opened.toFixed(0)} ms. Frames while scrolling: median ${median(frames).toFixed(0)} ms, 95th percentile ${frames[228].toFixed(0)} ms.`,
    );
  } finally {
    await browser.close();
  }
}

for (const engine of ENGINES) {
  const installation = await install();
  const billing = await connectBilling(installation, engine, { waive: { commit: "manual", summary: "Waive fees" } });
  try {
    const rows = Array.from(
      { length: 10_000 },
      (_none, index) => `(${100 + index}, 'north', ${index + 1}, 'open', 'note ${index}', 'hidden')`,
    );
    await billing.run(`INSERT INTO invoices VALUES ${rows}`);
    await installation.run(["user", "add", "admin@example.com", "--role", "admin", "--password-stdin"], {
      input: PASSWORD,
    });
    const { url } = await installation.serve();
    const [agent, admin] = [
      client(url, billing.key),
      client(url, await installation.run(["token", "create", "admin@example.com"])),
    ];
    const stage = (size, note) =>
      timed(
        () =>
          agent.post("/capabilities/waive", {
            args: { ids: Array.from({ length: size }, (_none, index) => 100 + index), note },
          }),
        201,
      );
    async function commit({ id, hash }) {
      await admin.post(`/proposals/${id}/decisions`, { verdict: "approve", hash });
      return timed(() => agent.post(`/proposals/${id}/execute`), 200);
    }

    for (const size of SIZES) {
      const rounds = [];
      for (let round = 0; round < ROUNDS; round++) {
        const staged = await stage(size, `round ${round}`);
        const committed = await commit(staged);
        const inverse = await timed(() => admin.post(`/proposals/${staged.id}/undo`), 201);
        rounds.push({ stage: staged, commit: committed, "stage undo": inverse, "commit undo": await commit(inverse) });
      }
      const figures = Object.keys(rounds[0]).map(
        (name) => `${name} ${median(rounds.map((round) => round[name].milliseconds)).toFixed(0)} ms`,
      );
      console.log(`${engine.padEnd(11)}${String(size).padStart(6)} rows: ${figures.join(", ")}`);
    }
    if (engine === ENGINES.at(-1)) await timeScrolling(url, await stage(10_000, "to look at"));
  } finally {
    await billing.close();
    await installation.remove();
  }
}
