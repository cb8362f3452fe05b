// npm run bench [-- --postgres]. The method is in docs/performance.md.

import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { provider } from "../../lib/testing/database.js";
import { timeBrowser } from "./browser.js";
import { settingsWith, submissions } from "./envelopes.js";
import { timeFeatures } from "./features.js";
import { timeStalls } from "./large-bodies.js";
import { load, median } from "./load.js";
import { benchInstallation, inMs, inSeconds, medianTime, memoryOf, report, timed, whole } from "./measure.js";
import { timeWaking } from "./waiting.js";

const ROUNDS = 5;
const PER_ROUND = 5_000;
const PENDING = 100_000;

const installation = await benchInstallation();
const reference = fork(join(import.meta.dirname, "reference-server.js"), [join(installation.folder, "reference.db")]);
try {
  const referenceUrl = `http://127.0.0.1:${(await once(reference, "message"))[0]}`;
  const { run, token, settled } = installation;
  const key = await run(["key", "create", "billing-agent"]);
  const ruledKey = await run(["key", "create", "billing-agent", "--workspace", "ruled"]);
  await run(["settings", "apply", "-", "--workspace", "ruled"], { input: settingsWith(100) });
  const { url, pid } = await installation.serve();

  async function round() {
    const created = [];
    // The server must not spend the reference's turn on its own indexing.
    await settled();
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

  for (let pending = 0; pending < PENDING; pending += PER_ROUND)
    await load(url, key, submissions(PER_ROUND), { status: 201 });
  console.log(`\nWith ${whole(PENDING)} pending, beside ${whole((ROUNDS + 1) * PER_ROUND)} approved:`);
  report("the server's memory", memoryOf(pid));
  report("search and Insights catch up in", inSeconds(await timed(settled)));
  const latency = async (path) =>
    inMs((await load(url, token, Array(300).fill({ path }), { status: 200, connections: 1 })).milliseconds);
  report("first page of 50", await latency("/api/v1/proposals?status=pending"));
  report("one proposal", await latency("/api/v1/proposals/500"));
  report("decision to a waiting agent, 1,000 waiting", inMs(await timeWaking(url, url, key, token)));
  if (provider === "postgresql") {
    const second = await installation.serve();
    report("the same, across nodes", inMs(await timeWaking(url, second.url, key, token)));
    await second.stop();
  }

  await timeBrowser(url);
  await timeFeatures(installation, url);
  console.log("");
  await timeStalls(url, ruledKey, settled);
  report("countersign key list, which is nearly all start-up", inMs(await medianTime(5, () => run(["key", "list"]))));
} finally {
  reference.kill();
  await installation.remove();
}
