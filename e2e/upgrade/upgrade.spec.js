import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Sqlite from "better-sqlite3";
import { client } from "../../lib/testing/client.js";
import { provider } from "../../lib/testing/database.js";
import { FORMAT_1_SETTINGS, WORKFLOW_PORT } from "../../lib/testing/format-1-settings.js";
import { startReceiver } from "../../lib/testing/receiver.js";
import { test as base, expect, signIn } from "../support/fixtures.js";
import { BILLING_FILE, installAt } from "./surroundings.js";

// They share the billing database's path and the workflow's port.
base.describe.configure({ mode: "default" });

const RECORDED = join(import.meta.dirname, "format-1");
const unpack = (writtenOn, name) => gunzipSync(readFileSync(join(RECORDED, writtenOn, `${name}.gz`)));

function fees() {
  const billing = new Sqlite(BILLING_FILE);
  const all = billing.prepare("SELECT fee FROM invoices ORDER BY id").pluck().all();
  billing.close();
  return all;
}

const test = base.extend({
  /** An empty installation whose clock reads a minute after the recording, so that nothing in it has expired. */
  async resume({}, use) {
    const installations = [];
    await use(async (writtenOn) => {
      const recorded = JSON.parse(unpack(writtenOn, "recorded.json"));
      const installation = await installAt(recorded.at + 60_000);
      installations.push(installation);
      writeFileSync(BILLING_FILE, unpack(writtenOn, "billing.db"));
      const oldExport = join(installation.folder, "old.jsonl");
      writeFileSync(oldExport, unpack(writtenOn, "export.jsonl"));
      return { ...installation, ...recorded, oldExport };
    });
    for (const installation of installations) await installation.remove();
    rmSync(BILLING_FILE);
  },

  /** The database just as the release left it. */
  async old({ resume }, use) {
    const old = await resume(provider);
    if (provider === "postgresql") await old.sql(String(unpack(provider, "dump.sql")).replace(/^\\.*/gm, ""));
    else {
      mkdirSync(old.env.COUNTERSIGN_DATA);
      writeFileSync(join(old.env.COUNTERSIGN_DATA, "countersign.db"), unpack(provider, "countersign.db"));
    }
    await use(old);
  },
});

async function serve(installation) {
  const server = await installation.serve();
  const { bot, editor, editor2 } = Object.fromEntries(
    Object.entries(installation.credentials).map(([name, credential]) => [name, client(server.url, credential)]),
  );
  const get = async ({ id }, query = "") => (await editor.get(`/proposals/${id}${query}`)).body;
  const act = async (by, { id }, call, body = {}) => (await by.post(`/proposals/${id}/${call}`, body)).body;
  const approve = (proposal, by = editor) =>
    act(by, proposal, "decisions", { verdict: "approve", hash: proposal.hash });
  const run = async (proposal) => (await get(await approve(proposal), "?wait=30")).status;
  const refund = (amount) =>
    bot.propose({ target_system: { name: "stripe", operation: "refund" }, action: { amount } });
  const listed = async (query) => (await editor.get(`/proposals?${query}`)).body.items.map(({ id }) => id);
  return { server, bot, editor, editor2, get, act, approve, run, refund, listed };
}

async function expectLogToContinue({ run, oldExport }) {
  expect(await run(["audit", "verify", oldExport])).toContain("Verified");
  expect(await run(["audit", "verify", "--against", oldExport])).toContain("they continue");
}

test("every proposal that format 1 stored reads as it did, in the API and in the browser", async ({
  old,
  openPage,
}) => {
  const { server, get, listed } = await serve(old);
  const { unanswered: _beingRepeated, ...settled } = old.answers;
  for (const { url: _url, next: _next, ...answer } of Object.values(settled)) {
    expect(await get(answer)).toMatchObject(answer);
  }
  const pending = Object.values(old.answers).filter(({ status }) => status === "pending");
  expect(await listed("status=pending&sort=oldest")).toEqual(pending.map(({ id }) => id).sort((a, b) => a - b));
  expect(await listed("q=zoë")).toEqual([old.answers.halfApproved.id]);
  expect(await old.run(["settings", "show"])).toBe(`${FORMAT_1_SETTINGS}# Saved again.`);

  const page = await openPage();
  await page.goto(`${server.url}/w/default/proposals`);
  await signIn(page, "editor2@example.com");
  await page.waitForURL("**/w/**");
  for (const { id, title } of Object.values(old.answers)) {
    await page.goto(`${server.url}/w/default/proposals/${id}?view=history`);
    await expect(page.getByRole("article")).toContainText(title);
  }
  await page.close();
  expect(server.log).not.toContain('"level":50');
});

for (const [when, settings] of [
  ["straight after the upgrade", null],
  ["after a rule is saved", `${FORMAT_1_SETTINGS}  - { name: unrelated, target: nothing, outcome: deny }\n`],
]) {
  test(`work that format 1 left open carries on ${when}`, async ({ old }) => {
    const { answers } = old;
    if (settings) await old.run(["settings", "apply", "-"], { input: settings });
    const workflow = await startReceiver(WORKFLOW_PORT);
    workflow.answer = () => [200, { outcome: "succeeded" }];
    const { server, bot, editor, editor2, get, act, approve, run, refund, listed } = await serve(old);

    expect((await approve(answers.halfApproved, editor)).status).toBe("pending");
    expect((await approve(answers.halfApproved, editor2)).status).toBe("approved");

    expect(await run(answers.staged)).toBe("executed");
    const { hash } = answers.stagedRows;
    expect(await run(await act(editor, answers.stagedRows, "revisions", { hash, leave_out: [1] }))).toBe("executed");
    expect(await run(await act(editor, answers.committed, "undo"))).toBe("executed");
    expect(fees()).toEqual([100, 0, 0, 400, 0]);

    expect(await run(answers.fileEdit)).toBe("executed");
    expect(await run(await act(editor, answers.written, "undo"))).toBe("executed");
    expect((await editor.get("/files")).body.items).toMatchObject([{ path: "notes/b.md" }]);
    expect(await run(answers.withdrawal)).toBe("executed");
    expect((await get(answers.doomed)).status).toBe("withdrawn");

    // The budget is 50.00, and 44.90 of it is spent.
    expect([(await refund(5.11)).status, (await refund(5.1)).status]).toEqual(["pending", "approved"]);

    const again = await bot.post(
      "/proposals",
      (await bot.get(`/proposals/${answers.allowed.id}`)).text.match(/"envelope":(.*),"changes":\[/s)[1],
    );
    expect([again.status, again.body.id]).toEqual([200, answers.allowed.id]);
    expect((await act(bot, answers.claimed, "result", { claim_id: "c", outcome: "succeeded" })).status).toBe(
      "executed",
    );
    expect((await get(answers.unanswered, "?wait=30")).status).toBe("executed");

    for (const proposal of [answers.deepPlan, answers.longReason]) {
      const renewed = await act(editor, proposal, "revisions", { hash: proposal.hash });
      expect((await act(editor, renewed, "decisions", { verdict: "reject", hash: renewed.hash })).status).toBe(
        "rejected",
      );
    }
    expect(await listed("status=pending")).toHaveLength(1);
    expect(await old.sql('SELECT CAST(SUM("count") AS INTEGER) AS "count" FROM "Bucket"')).toEqual([
      { count: (await listed("")).length },
    ]);

    await expectLogToContinue(old);
    await workflow.close();
    expect(server.log).not.toContain('"level":50');
  });
}

for (const writtenOn of ["sqlite", "postgresql"]) {
  test(`a backup that format 1 made of ${writtenOn} restores, and its work carries on`, async ({ resume }) => {
    const restored = await resume(writtenOn);
    const { answers } = restored;
    await restored.run(["restore", join(RECORDED, writtenOn, "backup")]);
    const { editor, editor2, get, act, approve, run, refund } = await serve(restored);

    // A restore clears approvals, since they may have been used since.
    expect((await approve(answers.halfApproved, editor2)).status).toBe("pending");
    expect((await approve(answers.halfApproved, editor)).status).toBe("approved");
    expect(await run(answers.staged)).toBe("executed");
    expect(await run(await act(editor, answers.committed, "undo"))).toBe("executed");
    expect(fees()).toEqual([100, 0, 300, 400, 500]);
    expect([(await refund(5.11)).status, (await refund(5.1)).status]).toEqual(["pending", "approved"]);
    expect((await get(answers.allowed)).status).toBe("unknown");
    await expectLogToContinue(restored);
  });
}
