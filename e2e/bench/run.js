// npm run bench [-- --postgres] [-- --stored N]. The method is in docs/performance.md.
import { fork } from "node:child_process";
import { once } from "node:events";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { provider } from "../support/database.js";
import { install, PASSWORD } from "../support/installation.js";
import { timeBrowser } from "./browser.js";
import { envelope, settingsWith } from "./envelopes.js";
import { load, median } from "./load.js";

const ROUNDS = 5;
const PER_ROUND = 5_000;
const { values: options } = parseArgs({
  options: { postgres: { type: "boolean" }, stored: { type: "string", default: "100000" } },
});

const report = (name, figure) => console.log(`${name.padEnd(52)}${figure}`);
const whole = (number) => Math.round(number).toLocaleString("en");
const submissions = (count) =>
  Array.from({ length: count }, (_none, index) => ({ path: "/api/v1/proposals", body: envelope(index) }));

async function seconds(work) {
  const start = performance.now();
  await work();
  return `${((performance.now() - start) / 1000).toFixed(2)} s`;
}

const installation = await install({ env: { COUNTERSIGN_RATE_LIMIT: "0" } });
const reference = fork(join(import.meta.dirname, "reference-server.js"), [join(installation.folder, "reference.db")]);
try {
  const referenceUrl = `http://127.0.0.1:${(await once(reference, "message"))[0]}`;
  const { run } = installation;
  await run(["user", "add", "admin@example.com", "--role", "admin", "--password-stdin"], { input: PASSWORD });
  const token = await run(["token", "create", "admin@example.com"]);
  const key = await run(["key", "create", "billing-agent"]);
  const ruledKey = await run(["key", "create", "billing-agent", "--workspace", "ruled"]);
  await run(["settings", "apply", "-", "--workspace", "ruled"], { input: settingsWith(100) });
  const { url } = await installation.serve();
  // A real server has served pages, and on Node 20 that slows every promise in the process.
  await (await fetch(`${url}/sign-in`)).text();
  console.log(`${provider}, Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}\n`);

  async function round() {
    const created = [];
    const rateOf = async (...args) => (await load(...args)).rate;
    const rates = {
      reference: await rateOf(referenceUrl, "", submissions(PER_ROUND), { status: 201 }),
      intake: await rateOf(url, key, submissions(PER_ROUND), { status: 201, onAnswer: (text) => created.push(text) }),
      "intake with 100 rules": await rateOf(url, ruledKey, submissions(PER_ROUND), { status: 201 }),
    };
    const decisions = created.map(JSON.parse).map(({ id, hash }) => ({
      path: `/api/v1/proposals/${id}/decisions`,
      body: JSON.stringify({ verdict: "approve", hash }),
    }));
    return { ...rates, decisions: await rateOf(url, token, decisions, { status: 200 }) };
  }

  await round();
  const rounds = [];
  for (let count = 0; count < ROUNDS; count++) rounds.push(await round());
  const ratio = (name, base) => median(rounds.map((rates) => rates[name] / rates[base])).toFixed(2);
  for (const name of Object.keys(rounds[0])) {
    report(
      name,
      `${whole(median(rounds.map((rates) => rates[name])))} a second, ${ratio(name, "reference")} × reference`,
    );
  }
  report("intake with 100 rules, against none", `${ratio("intake with 100 rules", "intake")} ×`);

  const latency = async (path) =>
    `${(await load(url, token, Array(300).fill({ path }), { status: 200, connections: 1 })).milliseconds.toFixed(1)} ms`;
  let pending = 0;
  for (const size of [1_000, Number(options.stored)]) {
    let rate;
    for (; pending < size; pending += Math.min(PER_ROUND, size - pending)) {
      ({ rate } = await load(url, key, submissions(Math.min(PER_ROUND, size - pending)), { status: 201 }));
    }
    console.log(`\nWith ${whole(size)} pending, beside ${whole((ROUNDS + 1) * PER_ROUND)} approved:`);
    report("intake", `${whole(rate)} a second`);
    report("first page of 50", await latency("/api/v1/proposals?status=pending"));
    report(
      "first page of a view with four statuses",
      await latency("/api/v1/proposals?status=unknown,stale,failed,expired"),
    );
    report("one proposal", await latency("/api/v1/proposals/500"));
  }

  await timeBrowser(url, report);
  const exported = join(installation.folder, "export.jsonl");
  console.log("\nCommands:");
  report("key list", await seconds(() => run(["key", "list"])));
  report("audit export", await seconds(() => run(["audit", "export"], { output: exported })));
  report("audit verify FILE", await seconds(() => run(["audit", "verify", exported])));
  report("audit verify (the store, with every revision)", await seconds(() => run(["audit", "verify"])));
  report(
    "settings replay, 100 rules",
    await seconds(() => run(["settings", "replay", "-"], { input: settingsWith(100) })),
  );
} finally {
  reference.kill();
  await installation.remove();
}
