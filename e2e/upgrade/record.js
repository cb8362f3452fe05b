// Has a released Countersign write the data that upgrade.spec.js opens. Run it for each format, on each database:
//   node e2e/upgrade/record.js RELEASE_FOLDER e2e/upgrade/format-1
//   COUNTERSIGN_TEST_POSTGRES=postgres://… node e2e/upgrade/record.js RELEASE_FOLDER e2e/upgrade/format-1
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import Sqlite from "better-sqlite3";
import { client } from "../../lib/testing/client.js";
import { provider } from "../../lib/testing/database.js";
import { FORMAT_1_SETTINGS, WORKFLOW_PORT } from "../../lib/testing/format-1-settings.js";
import { SIGNING_SECRET, startReceiver } from "../../lib/testing/receiver.js";
import { PASSWORD } from "../support/installation.js";
import { BILLING_FILE, installAt } from "./surroundings.js";

const [release, output] = process.argv.slice(2).map((path) => resolve(path));

async function setUp({ run }) {
  rmSync(BILLING_FILE, { force: true });
  new Sqlite(BILLING_FILE)
    .exec(`CREATE TABLE invoices (id integer PRIMARY KEY, fee integer, note text);
      INSERT INTO invoices VALUES (1, 100, NULL), (2, 200, ''), (3, 300, NULL), (4, 400, NULL), (5, 500, NULL)`)
    .close();
  await run(["secret", "set", "BILLING_URL"], { input: `file:${BILLING_FILE}` });
  await run(["secret", "set", "SIGNING"], { input: SIGNING_SECRET });
  await run(["settings", "apply", "-"], { input: FORMAT_1_SETTINGS });
  await run(["target", "prepare", "billing"]);
  const credentials = { bot: await run(["key", "create", "bot", "--scope", "propose,files:propose"]) };
  for (const name of ["admin", "editor", "editor2"]) {
    const email = `${name}@example.com`;
    await run(["user", "add", email, "--role", name.replace("2", ""), "--password-stdin"], { input: PASSWORD });
    credentials[name] = await run(["token", "create", email]);
  }
  return credentials;
}

/** Leaves a proposal in each state that an upgrade could harm, and names them. */
async function work({ run }, bot, editor) {
  async function post(by, path, body) {
    const answer = await by.post(path, body);
    if (answer.status >= 300) throw new Error(`${path}: ${answer.text}`);
    return answer.body;
  }
  const propose = (name, operation, action, fields = {}) =>
    post(bot, "/proposals", { target_system: { name, operation }, action, ...fields });
  const decide = ({ id, hash }, verdict) =>
    post(editor, `/proposals/${id}/decisions`, { verdict, hash, reason: "So." });
  const ran = async (proposal) => (await bot.get(`/proposals/${(await decide(proposal, "approve")).id}?wait=30`)).body;
  const waive = (...ids) => propose("billing", "billing.waive", { ids, note: "waived" });
  const nested = (depth) => (depth === 0 ? 1 : { in: nested(depth - 1) });

  const made = {
    committed: await ran(await waive(1)),
    written: await ran(await propose("files", "write", { path: "notes/a.md", text: "one\n" })),
  };
  // So that what has run and what is open rest on different versions of the settings.
  await run(["settings", "apply", "-"], { input: `${FORMAT_1_SETTINGS}# Saved again.\n` });
  Object.assign(made, {
    halfApproved: await decide(await propose("bank", "wire", { amount: 9000 }, { summary: "Wire to Zoë" }), "approve"),
    staged: await waive(2),
    stagedRows: await waive(3, 4, 5),
    fileEdit: await propose("files", "write", { path: "notes/b.md", text: "two\n" }),
    allowed: await post(
      bot,
      "/proposals",
      `{"target_system": {"name": " Stripe ", "operation": "REFUND"}, "action": {"amount": 19.90, "id": 9007199254740993},
        "idempotency_key": 42.0, "goal": "Keep customers", "priority": "", "source_evidence": ["A ticket"],
        "changes": [{"kind": "row", "table": "charges", "key": {"id": 1}, "after": {"refunded": 19.90}}]}`,
    ),
    claimed: await propose("stripe", "credit", { amount: 25 }),
    rejected: await decide(await propose("crm", "delete", { lead: 1 }), "reject"),
    longReason: await propose("crm", "update", { lead: 2 }, { reason: "Because. ".repeat(2_000) }),
    deepPlan: await post(bot, "/plans", { summary: "A deep plan", detail: nested(63) }),
  });
  const doomed = await propose("crm", "update", { lead: 3 });
  made.withdrawal = await propose("inbox", "withdraw", { target_proposal_id: doomed.id });
  await post(bot, `/proposals/${made.claimed.id}/claim`, {
    claim_id: "c",
    hash: made.claimed.hash,
    lease_seconds: 3600,
  });
  await post(editor, `/proposals/${made.staged.id}/comments`, { text: "Looking." });

  made.unanswered = await decide(await propose("workflow", "start", { order: 7 }), "approve");
  while ((await bot.get(`/proposals/${made.unanswered.id}`)).body.status !== "unknown") await sleep(20);
  return { doomed: doomed.id, ...Object.fromEntries(Object.entries(made).map(([name, { id }]) => [name, id])) };
}

async function record() {
  const folder = join(output, provider);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const keep = (name, bytes) => writeFileSync(join(folder, `${name}.gz`), gzipSync(bytes, { level: 9 }));

  // In the future, or a browser would one day take the session's cookie for an expired one.
  // Before 2038, because next-auth counts seconds in 32 bits.
  const installation = await installAt(Date.parse("2037-12-01T12:00:00Z"), {
    bin: join(release, "bin/countersign.js"),
    env: { COUNTERSIGN_URL: "https://countersign.example.com" },
  });
  const databaseUrl = installation.env.COUNTERSIGN_DATABASE_URL;
  const workflow = await startReceiver(WORKFLOW_PORT);
  workflow.answer = () => 500;
  const credentials = await setUp(installation);
  const server = await installation.serve();
  const [bot, editor] = [client(server.url, credentials.bot), client(server.url, credentials.editor)];
  const ids = await work(installation, bot, editor);
  const answers = {};
  for (const [name, id] of Object.entries(ids)) answers[name] = (await editor.get(`/proposals/${id}`)).body;
  await server.stop();
  await workflow.close();

  keep("export.jsonl", await installation.run(["audit", "export", "--content"]));
  await installation.run(["backup", join(folder, "backup")]);
  keep("billing.db", readFileSync(BILLING_FILE));
  keep("recorded.json", JSON.stringify({ at: installation.now(), credentials, answers }));
  if (databaseUrl)
    keep("dump.sql", execFileSync("pg_dump", ["--inserts", "--no-owner", "--exclude-schema=skewed", databaseUrl]));
  else keep("countersign.db", readFileSync(join(installation.env.COUNTERSIGN_DATA, "countersign.db")));
  await installation.remove();
  rmSync(BILLING_FILE);
}

await record();
