import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { client } from "../../lib/testing/client.js";
import { SIGNING_SECRET, startReceiver } from "../../lib/testing/receiver.js";
import { expect, test } from "../support/fixtures.js";
import { skewedBy } from "../support/installation.js";
import { check } from "./checker.js";
import { onOwnPostgres, onSqlite } from "./cluster.js";
import { randomFrom, settingsFor, unreliableTarget, workers } from "./workload.js";

const KILLS = Number(process.env.COUNTERSIGN_TEST_KILLS);
const SEED = Number(process.env.COUNTERSIGN_TEST_SEED);
const HOUR = 3_600_000;

async function setUp({ run, folder }, receiver) {
  const ledger = new Sqlite(join(folder, "ledger.db")).exec(
    "CREATE TABLE entries (id INTEGER PRIMARY KEY, job TEXT, version INTEGER)",
  );
  await run(["settings", "apply", "-"], { input: JSON.stringify(settingsFor(receiver)) });
  const reviewer = async (email) =>
    run(["user", "add", email, "--role", "admin"]).then(() => run(["token", "create", email]));
  const [agent, executor, ...reviewers] = await Promise.all([
    run(["key", "create", "agent"]),
    run(["key", "create", "executor", "--scope", "execute"]),
    ...["one@example.com", "two@example.com"].map(reviewer),
  ]);
  await run(["secret", "set", "SIGNING"], { input: SIGNING_SECRET });
  await run(["secret", "set", "LEDGER"], { input: `file:${ledger.name}` });
  await run(["target", "prepare", "ledger"]);
  return { ledger, keys: { agent, executor, reviewers } };
}

/** Works the nodes while they are killed, lets things settle, and checks the history. */
async function underFaults(installation, clocks, database) {
  const receiver = await startReceiver();
  const history = { proposals: [], approvals: [], decisions: [], results: [], effects: [], faults: [] };
  receiver.answer = unreliableTarget(history, randomFrom(SEED + 1));
  const { ledger, keys } = await setUp(installation, receiver);
  const start = (index, port) =>
    installation.serve({
      port,
      env: { COUNTERSIGN_ALLOWED_HOSTS: receiver.host, COUNTERSIGN_RATE_LIMIT: "0", ...clocks[index] },
    });
  const nodes = await Promise.all(clocks.map((_clock, index) => start(index)));
  const work = workers({ nodes, keys, history, seed: SEED });

  let isRunning = true;
  const working = work(() => isRunning);
  const random = randomFrom(SEED);
  for (let kill = 1; kill <= KILLS; kill++) {
    await Promise.race([working, sleep(300 + random.next() * 1_200)]);
    const index = Math.floor(random.next() * nodes.length);
    // A target that hangs, for as long as the node takes to come back.
    if (kill % 4 === 2) ledger.exec("BEGIN IMMEDIATE");
    await nodes[index].stop("SIGKILL");
    if (database && kill % 5 === 3) {
      await database.stop();
      await sleep(random.next() * 1_000);
      await database.start();
    }
    nodes[index] = await start(index, new URL(nodes[index].url).port);
    if (ledger.inTransaction) ledger.exec("COMMIT");
  }
  isRunning = false;
  await working;

  const admin = client(nodes[0].url, keys.reviewers[0]);
  const unsettled = async () => [
    ...(await admin.get("/proposals?status=executing")).body.items,
    ...(await admin.get("/proposals?status=approved,unknown&target=ledger")).body.items,
  ];
  await expect.poll(unsettled, { timeout: 90_000 }).toEqual([]);
  await Promise.all(nodes.map((node) => node.stop()));

  async function audit() {
    const file = join(installation.folder, "audit.jsonl");
    await installation.run(["audit", "export", "--content"], { output: file });
    for (const source of [[], [file]])
      expect(await installation.run(["audit", "verify", ...source])).toContain("Verified");
    const effects = [...history.effects, ...ledger.prepare("SELECT job, version FROM entries").all()];
    return { seen: { ...history, effects }, events: readFileSync(file, "utf8").trim().split("\n").map(JSON.parse) };
  }
  const { seen, events } = await audit();
  console.log(
    `${KILLS} kills, seed ${SEED}: ${events.length} events, ${new Set(seen.proposals.map(({ id }) => id)).size} proposals, ${seen.decisions.length} decisions, ${seen.effects.length} effects`,
  );
  expect(check(seen, events)).toEqual([]);
  expect(
    Math.min(seen.results.length, receiver.calls.length, seen.effects.length - history.effects.length),
  ).toBeGreaterThan(0);
  await receiver.close();
  return { seen, events, audit, keys, history, start };
}

test.setTimeout(240_000 + KILLS * 10_000);

test("two nodes on PostgreSQL, whose clocks disagree, keep every promise while they and the database are killed", () =>
  onOwnPostgres((installation, database) => underFaults(installation, [skewedBy(HOUR), skewedBy(-HOUR)], database)));

test("one node on SQLite does too, and the checker catches faults that are planted", () =>
  onSqlite(async (installation) => {
    const { seen, events, audit, keys, history, start } = await underFaults(installation, [{}]);
    const kindsIn = (problems) => [...new Set(problems.map((problem) => problem.split(":")[0]))];
    const withoutRejections = events.filter(({ type }) => type !== "proposal.rejected");
    const delayed = events.map((event) => (event.type === "proposal.claimed" ? { ...event, at: "2999" } : event));
    expect(kindsIn(check(seen, withoutRejections))).toEqual(["lost"]);
    expect(kindsIn(check(seen, delayed))).toEqual(["late"]);
    expect(kindsIn(check({ ...seen, approvals: [] }, events))).toEqual(["unapproved"]);

    // And one in the store itself: it forgets that a proposal ran, as it would if a commit were not durable.
    const [{ id }] = seen.results;
    await installation.sql(
      `UPDATE Proposal SET state = json_set(state, '$.value.status', 'approved', '$.value.execution.attempts', json('[]'), '$.value.expiresAt', 9e12) WHERE id = ${id}`,
    );
    const executor = client((await start(0)).url, keys.executor);
    const { hash } = (await executor.get(`/proposals/${id}`)).body;
    history.effects.push(
      (await executor.post(`/proposals/${id}/claim`, { claim_id: "again", hash })).body.envelope.action,
    );
    const planted = await audit();
    expect(check(planted.seen, planted.events)).toContain(`twice: ${id} ran 2 times`);
  }));
