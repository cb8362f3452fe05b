// An impatient reviewer on a slow link, a colleague and an agent, all at random. Whatever runs was on screen.

import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { client } from "../../lib/testing/client.js";
import { refund } from "../../lib/testing/envelopes.js";
import { connectBilling } from "../../lib/testing/targets.js";
import { expect, test } from "../support/fixtures.js";
import { witnessPresses } from "../support/witness.js";

/** `SEEDS=1,2,3` takes other walks. */
const SEEDS = process.env.SEEDS?.split(",").map(Number) ?? [2];
const STEPS = 120;
const PROPOSALS = 40;
/** A little under the product's half second, since the witness's clock starts a frame apart from it. */
const READING_TIME = 450;

const range = (from, count) => Array.from({ length: count }, (_none, index) => from + index);

/** Odd proposals delete three invoices of their own, and a fourth once revised. Even ones are refunds. */
async function setUp(site) {
  const billing = await connectBilling(site, "sqlite");
  const invoices = range(10, 10 * PROPOSALS);
  await billing.run(
    `DELETE FROM invoices; INSERT INTO invoices (id, tenant, fee) VALUES ${invoices.map((id) => `(${id}, 'north', 1)`)}`,
  );
  const agent = client(site.url, billing.key);
  for (const id of range(1, PROPOSALS)) {
    await (id % 2
      ? agent.post("/capabilities/remove", { args: { ids: range(10 * id, 3) } })
      : agent.propose(refund({ action: { cents: id } })));
  }
  return { billing, invoices, agent };
}

/** Each is a weight and a step. A step's `pick` is a random number of its own. */
function stepsFor(page, agent, colleague) {
  const press =
    (...keys) =>
    async (pick) => {
      for (const key of keys) await page.keyboard.press(key).then(() => sleep(pick % 150));
    };
  async function clickOneOf(selector, pick) {
    const spots = await page
      .locator(selector)
      .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
    const spot = spots[pick % spots.length];
    if (spot) await page.mouse.click(spot.x + spot.width / 2, spot.y + spot.height / 2);
  }
  /** On the proposal that the reviewer has open, since that is where a race can be. */
  const meanwhile = (act) => async (pick) => {
    const { body } = await agent.get(`/proposals/${/proposals\/(\d+)/.exec(page.url())?.[1] ?? 1}`);
    await act(body, pick);
  };
  async function untick(pick) {
    const boxes = "article tbody input:enabled";
    if ((await page.locator(boxes).count()) === 0)
      await press("Escape", pick % 3 ? "j" : "k")(pick).then(() => sleep(600));
    await clickOneOf(boxes, pick);
  }
  async function inDialog(key, pick, during = () => {}) {
    await page.keyboard.press(key);
    await sleep(pick % 400);
    await during(pick);
    await sleep(key === "a" ? 1_200 : pick % 200);
    const reason = page.locator("dialog[open] textarea");
    if (await reason.isVisible()) await page.keyboard.insertText("No");
    await page.keyboard.press("Control+Enter");
    await sleep(pick % 500);
    await press("Escape", "Escape")(pick);
  }
  const decide = (verdict) =>
    meanwhile(({ id, hash }) => colleague.post(`/proposals/${id}/decisions`, { verdict, hash }));
  const revise = meanwhile(({ id, hash, envelope }, pick) => {
    const action = id % 2 ? { ids: range(10 * id + (pick % 2), 4) } : { cents: 1_000 + (pick % 1_000) };
    return agent.post(`/proposals/${id}/revisions`, { hash, envelope: { ...envelope, action } });
  });

  return [
    [5, press("a")],
    [2, press("a", "a")],
    [2, (pick) => clickOneOf("[aria-keyshortcuts=a]", pick)],
    [6, press("j")],
    [2, press("j", "k")],
    [1, press("k", "a")],
    [1, press("g")],
    [2, press("Escape")],
    [6, untick],
    [3, (pick) => untick(pick).then(() => press("a")(pick))],
    [
      2,
      (pick) =>
        untick(pick)
          .then(() => press("x", "j", "x")(pick))
          .then(() => inDialog("a", pick, pick % 2 ? revise : undefined)),
    ],
    [1, (pick) => inDialog("r", pick, decide("approve"))],
    [2, (pick) => clickOneOf("[aria-label=Proposals] a", pick % 8)],
    [1, (pick) => clickOneOf("article [role=alert] button", pick)],
    [1, () => page.reload()],
    [
      1,
      (pick) =>
        clickOneOf("article tbody a", pick)
          .then(() => sleep(500))
          .then(() => page.url().includes("/record") && page.goBack()),
    ],
    [2, (pick) => revise(pick).then(() => press("a")(pick))],
    [1, decide("reject")],
  ].flatMap(([weight, step]) => Array(weight).fill(step));
}

for (const seed of SEEDS) {
  test(`nothing runs but what the screen last showed (seed ${seed})`, async ({ site }) => {
    test.setTimeout(300_000);
    const { billing, invoices, agent } = await setUp(site);
    const [page, colleague, admin] = await Promise.all([site.browse("editor"), site.api("editor2"), site.api("admin")]);
    const screens = [];
    await page.exposeFunction("noteScreen", (screen) => screens.push(screen));
    await page.addInitScript(witnessPresses);
    page.on("dialog", (asking) => asking.accept());

    const numbers = fc.sample(fc.noBias(fc.nat(100_000)), { seed, numRuns: 3 * STEPS });
    let requests = 0;
    const isData = (request) => request.method() === "POST" || request.url().includes("/api/ui/");
    await page.route("**/*", async (route) => {
      const number = numbers[requests++ % numbers.length];
      if (isData(route.request()) && number % 3 === 0) await sleep(number % 700);
      await route.continue();
    });
    await page.reload();

    const steps = stepsFor(page, agent, colleague);
    for (const index of range(0, STEPS)) {
      const [which, pick, pause] = numbers.slice(3 * index);
      await sleep(pause % 700);
      // A link may have led off the inbox, too slowly for Back.
      if (!page.url().includes("/proposals")) await page.goBack();
      await steps[which % steps.length](pick);
    }
    await page.unrouteAll({ behavior: "ignoreErrors" });
    await page.close();

    const [deleted, counts] = [[], { whole: 0, partial: 0 }];
    for (const id of range(1, PROPOSALS)) {
      const read = async () => (await admin.get(`/proposals/${id}`)).body;
      if (id % 2) await expect.poll(async () => (await read()).status).not.toMatch(/approved|executing/);
      const { status, decision, changes, envelope } = await read();
      const writes = id % 2 ? changes.map(({ key }) => key.id) : [envelope.action.cents];
      if (status === "executed") deleted.push(...writes);
      if (decision?.by.email !== "editor@example.com") continue;

      const shown = screens
        .filter(({ at }) => at <= Date.parse(decision.at))
        .flatMap((screen) => screen.shown.filter((one) => one.id === id));
      if (decision.verdict === "approve") {
        const readable = shown.filter(({ shownFor }) => shownFor >= READING_TIME).map((one) => one.writes);
        expect(readable, `#${id}`).toContainEqual(writes);
        counts[writes.length < (envelope.action.ids?.length ?? 1) ? "partial" : "whole"] += 1;
      } else {
        const events = await site.sql(
          `SELECT "type" FROM "Event" WHERE "proposalId" = ${id} AND "type" = 'proposal.approved'`,
        );
        expect(
          events.length === 0 || shown.some(({ isApproved }) => isApproved),
          `#${id} overturned an unseen approval`,
        ).toBe(true);
      }
    }
    expect((await billing.column("SELECT id FROM invoices ORDER BY id")).map(Number)).toEqual(
      invoices.filter((id) => !deleted.includes(id)),
    );

    console.log(
      `Seed ${seed}: ${screens.length} presses, ${counts.whole} whole and ${counts.partial} partial approvals`,
    );
    // Or the walk has tested nothing.
    expect(Math.min(counts.whole, counts.partial)).toBeGreaterThan(0);
    await billing.close();
  });
}
