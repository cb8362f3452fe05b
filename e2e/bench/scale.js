// npm run bench -- --large [--postgres]. The method is in docs/performance.md.

import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { chromium } from "@playwright/test";
import { launchOptions } from "../support/chromium.js";
import { client } from "../support/installation.js";
import { signInTo } from "./browser.js";
import { load, median } from "./load.js";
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

const SIZES = [10_000, Number(process.env.COUNTERSIGN_TEST_STORED || 1_000_000)];
const BATCH = 2_000;
const AGENTS = 5;
const WORDS = "refund invoice shipment duplicate customer ticket outage waiver renewal address".split(" ");

function varied(number) {
  const record = `ch_${randomUUID().slice(0, 13)}`;
  const pick = (items, stride) => items[Math.floor(number / stride) % items.length];
  return JSON.stringify({
    summary: `${pick(WORDS, 1)} for ${pick(WORDS, 10)} ${record}`,
    goal: pick(WORDS, 7),
    target_system: { name: number % 1_000 === 7 ? "rare" : pick(["stripe", "crm", "mail"], 1), operation: "update" },
    action: { record, amount_cents: number % 9_000 },
    affected_record: { type: "charge", id: number % 1_000 === 9 ? "often" : record },
    source_evidence: [{ type: "ticket", id: number, summary: `The ${pick(WORDS, 3)} was confirmed.` }],
    risk_class: pick(["low", "review", "review", "sensitive"], 3),
    priority: pick(["low", null, "high"], 12),
    approval: { expires_at: new Date(Date.now() + (24 + (number % 100)) * 3_600_000).toISOString() },
    idempotency_key: record,
  });
}

const installation = await benchInstallation();
try {
  const { run, token, settled, folder } = installation;
  const keys = [];
  for (let count = 0; count < AGENTS; count++) keys.push(await run(["key", "create", `agent-${count}`]));
  const { url, pid } = await installation.serve();
  const latency = async (query, count = 15) =>
    (await load(url, token, Array(count).fill({ path: `/api/v1/proposals?${query}` }), { status: 200, connections: 1 }))
      .milliseconds;

  let stored = 0;
  async function fillTo(size) {
    for (; stored < size; stored += BATCH) {
      const created = [];
      const requests = Array.from({ length: BATCH }, (_none, index) => ({
        path: "/api/v1/proposals",
        body: varied(stored + index),
      }));
      await load(url, keys[(stored / BATCH) % AGENTS], requests, {
        status: 201,
        onAnswer: (text) => created.length < BATCH / 10 && created.push(JSON.parse(text)),
      });
      const decisions = created.map(({ id, hash }) => ({
        path: `/api/v1/proposals/${id}/decisions`,
        body: JSON.stringify({ verdict: id % 2 ? "approve" : "reject", hash }),
      }));
      await load(url, token, decisions, { status: 200 });
    }
    await settled();
  }

  const timings = [];
  for (const size of SIZES) {
    console.log(`\nWith ${whole(size)} stored, filled in ${inSeconds(await timed(() => fillTo(size)))}:`);
    const { created_at: middle } = (await client(url, token).get(`/proposals/${size / 2}`)).body;
    const filters = ["", "agent=agent-2", "target=crm", "target=rare", "risk=sensitive", "from=MIDDLE", "to=MIDDLE"];
    const queries = ["waiting", "open", "attention", "history"].flatMap((view) =>
      ["newest", "oldest", "expiry", "risk", "priority"].flatMap((sort) =>
        filters.map((filter) => `view=${view}&sort=${sort}&${filter}`),
      ),
    );
    const times = new Map();
    for (const query of queries) await latency(query.replace("MIDDLE", middle), 3);
    for (const query of queries) times.set(query, await latency(query.replace("MIDDLE", middle)));
    timings.push(times);
    report(
      `${queries.length} views, sorts and filters`,
      `median ${inMs(median([...times.values()]))}, slowest ${inMs(Math.max(...times.values()))}`,
    );
    for (const query of [
      "record=often",
      "q=refund",
      "q=refund+invoice",
      "q=ship",
      "q=confirmed+4711",
      "q=ch_12a",
      "q=nowhere",
      "q=refund&target=rare",
    ]) {
      report(query, inMs(await latency(query)));
    }

    const browser = await chromium.launch(launchOptions);
    const { request } = await signInTo(browser, url);
    for (const path of [
      "/api/ui/default/overview",
      "/w/default/insights?by=goal",
      `/api/ui/default/proposals/${size}/why`,
    ]) {
      report(path, inMs(await medianTime(9, () => request.get(url + path))));
    }
    await browser.close();
  }

  const growth = [...timings[1]]
    .map(([query, time]) => ({ query, time, ratio: time / timings[0].get(query) }))
    .sort((a, b) => b.ratio - a.ratio);
  console.log(
    `\nAgainst ${whole(SIZES[0])} stored: median ${median(growth.map(({ ratio }) => ratio)).toFixed(2)} ×, and ${growth.filter(({ ratio }) => ratio > 2).length} over 2 ×`,
  );
  for (const { query, time, ratio } of growth.slice(0, 6)) report(query, `${ratio.toFixed(1)} ×, ${inMs(time)}`);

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
  await installation.remove();
}
