// npm run bench -- --large [--postgres]. The method is in docs/performance.md.

import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { chromium } from "@playwright/test";
import { launchOptions } from "../support/chromium.js";
import { signInTo } from "./browser.js";
import { median } from "./load.js";
import {
  alongside,
  benchInstallation,
  inMs,
  inSeconds,
  medianTime,
  memoryOf,
  report,
  timed,
  whole,
} from "./measure.js";
import { serveFilled } from "./stored.js";

const SIZES = [10_000, Number(process.env.COUNTERSIGN_TEST_STORED || 1_000_000)];
const PASSES = 5;
const FILTERS = ["", "agent=agent-2", "target=crm", "target=rare", "risk=sensitive", "from=MIDDLE", "to=MIDDLE"];
const LISTS = ["waiting", "open", "attention", "history"].flatMap((view) =>
  ["newest", "oldest", "expiry", "risk", "priority"].flatMap((sort) =>
    FILTERS.map((filter) => `view=${view}&sort=${sort}&${filter}`),
  ),
);
const SEARCHES = [
  "refund",
  "refund+invoice",
  "ship",
  "confirmed+4711",
  "ch_12a",
  "nowhere",
  "refund&target=rare",
  "refund&view=attention",
];

const installations = [];
try {
  const stores = [];
  for (const size of SIZES) {
    installations.push(await benchInstallation());
    const time = await timed(async () => stores.push(await serveFilled(installations.at(-1), size)));
    report(`${whole(size)} stored in`, inSeconds(time));
  }
  // One straight after the other, so that the machine's mood is the same for both.
  async function inEach(measure) {
    const times = [];
    for (const store of stores) times.push(await measure(store));
    return times;
  }
  const reportBoth = (name, times) => report(name, times.map(inMs).join(", then "));

  // In several passes, so that no one pause of the machine or of the collector falls on all of a list's requests.
  const passes = [];
  for (let count = 0; count <= PASSES; count++) {
    passes.push([]);
    for (const query of LISTS) passes[count].push(await inEach(({ latency }) => latency(query, 5)));
  }
  const lists = LISTS.map((query, index) => {
    const times = SIZES.map((_size, store) => median(passes.slice(1).map((pass) => pass[index][store])));
    return { query, times, growth: times[1] / times[0] };
  });
  const timesAt = SIZES.map((_size, index) => lists.map(({ times }) => times[index]));
  reportBoth(`${LISTS.length} views, sorts and filters: median`, timesAt.map(median));
  reportBoth(
    "slowest",
    timesAt.map((times) => Math.max(...times)),
  );
  report("median growth", `${median(lists.map(({ growth }) => growth)).toFixed(2)} ×`);
  report("over 2 ×", lists.filter(({ growth }) => growth > 2).length);
  for (const { query, times, growth } of lists.sort((a, b) => b.growth - a.growth).slice(0, 5)) {
    reportBoth(`${growth.toFixed(1)} × ${query}`, times);
  }
  for (const query of ["record=often", ...SEARCHES.map((words) => `q=${words}`)]) {
    reportBoth(query, await inEach(({ latency }) => latency(query)));
  }

  const browser = await chromium.launch(launchOptions);
  for (const store of stores) store.page = await signInTo(browser, store.url);
  for (const path of [
    "/api/ui/default/overview",
    "/w/default/insights?by=goal",
    "/api/ui/default/proposals/LAST/why",
  ]) {
    const time = ({ url, page, size }) => medianTime(9, () => page.request.get(url + path.replace("LAST", size)));
    reportBoth(path, await inEach(time));
  }
  await browser.close();

  const { url, pid, token, folder, run } = stores[1];
  const file = join(folder, "export.jsonl");
  const download = async () =>
    pipeline(
      (await fetch(`${url}/api/v1/audit/export`, { headers: { authorization: `Bearer ${token}` } })).body,
      createWriteStream(file),
    );
  console.log("");
  report("the server's memory before the export", memoryOf(pid));
  const exported = await alongside(url, download);
  report(
    "export over REST",
    `${inSeconds(exported.time)}; other requests: median ${inMs(exported.median)}, slowest ${inMs(exported.slowest)}`,
  );
  report("and after it", memoryOf(pid));

  // A small heap shows that memory is flat.
  const command = async (name, args, options) =>
    report(
      name,
      inSeconds(await timed(() => run(args, { env: { NODE_OPTIONS: "--max-old-space-size=160" }, ...options }))),
    );
  console.log(await run(["audit", "verify", file]));
  await command("audit verify FILE", ["audit", "verify", file]);
  await command("audit verify, of the store with every revision", ["audit", "verify"]);
  await command("backup", ["backup", join(folder, "backup")]);
} finally {
  for (const installation of installations) await installation.remove();
}
