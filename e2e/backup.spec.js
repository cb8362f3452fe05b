import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { client } from "../lib/testing/client.js";
import { refund } from "../lib/testing/envelopes.js";
import { expect, test } from "./support/fixtures.js";
import { install } from "./support/installation.js";

test("a backup taken under load restores whole on another machine, where nothing open runs unseen", async ({
  site,
}) => {
  const [editor, page] = await Promise.all([site.api("editor"), site.browse("admin")]);
  const propose = (key, more) => site.agent.propose(refund({ idempotency_key: key, ...more }));
  const approve = async ({ id, hash }) =>
    (await editor.post(`/proposals/${id}/decisions`, { verdict: "approve", hash })).body;
  const [done, running, approved, pending] = [
    await approve(await propose(1)),
    await approve(await propose(2)),
    await approve(await propose(3)),
    await propose(4, { summary: "Zoë\u2028'); 日本語" }),
  ];
  for (const { id, hash } of [done, running]) await site.agent.post(`/proposals/${id}/claim`, { claim_id: "c", hash });
  await site.agent.post("/proposals/1/result", { claim_id: "c", outcome: "succeeded" });

  const file = join(site.folder, "monday.backup");
  let isDone = false;
  const backup = site.run(["backup", file]).finally(() => {
    isDone = true;
  });
  for (let key = 5; !isDone && key < 150; key++) await propose(key);
  await backup;
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await site.attempt(["restore", file])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Stop every node first"),
  });
  const cookies = await page.context().cookies();

  const other = await install();
  expect(await Promise.all([site.attempt(["backup", file]), other.attempt(["backup", `${file}.2`])])).toMatchObject([
    { code: 1, stderr: expect.stringContaining("exists already") },
    { code: 1, stderr: expect.stringContaining("nothing here to back up") },
  ]);
  const restored = await other.attempt(["restore", file]);
  expect(restored).toMatchObject({ code: 0, stdout: expect.stringContaining("default\tkey\tbot\n") });
  expect(restored.stdout).toContain("default\tmember\teditor@example.com (editor)");

  const cutShort = join(site.folder, "cut.backup");
  writeFileSync(cutShort, readFileSync(file).subarray(0, -9));
  expect(await other.attempt(["restore", cutShort])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Nothing was changed"),
  });
  expect(await other.run(["audit", "verify"])).toContain("Verified");
  expect(await other.run(["audit", "export", "--type", "workspace.restored"])).toContain('"keys":["bot"]');

  const { url } = await other.serve();
  const agent = client(url, site.agent.credential);
  const statuses = await Promise.all([1, 2, 3, 4].map(async (id) => (await agent.get(`/proposals/${id}`)).body));
  expect(statuses).toMatchObject([
    { status: "executed" },
    { status: "unknown" },
    { status: "unknown" },
    { status: "pending", restored_from: expect.any(String), envelope: pending.envelope },
  ]);
  expect((await agent.post("/proposals/3/claim", { claim_id: "c", hash: approved.hash })).status).toBe(409);
  expect((await agent.post("/proposals/2/result", { claim_id: "c", outcome: "succeeded" })).body.status).toBe(
    "executed",
  );
  expect(
    (
      await client(url, editor.credential).post("/proposals/3/resolve", {
        outcome: "failed",
        reason: "No refund in Stripe.",
      })
    ).body.status,
  ).toBe("failed");
  await expect.poll(async () => (await agent.get("/proposals?q=zo%C3%AB")).body.items).toHaveLength(1);

  const cookie = cookies.map(({ name, value }) => `${name}=${value}`).join("; ");
  const statusAt = async (origin) => (await fetch(`${origin}/api/ui/default/overview`, { headers: { cookie } })).status;
  expect([await statusAt(site.url), await statusAt(url)]).toEqual([200, 401]);
  await other.remove();
});

test("what a restore replaces can be restored in turn, though it had another secret", async ({ installation }) => {
  const env = { COUNTERSIGN_SECRET: "a secret that its operator chose, and keeps" };
  const [other, file] = [await install({ env }), join(installation.folder, "other.backup")];
  await Promise.all([other.run(["key", "create", "theirs"]), installation.run(["key", "create", "ours"])]);
  await other.run(["backup", file]);
  await other.remove();

  const { stdout, stderr } = await installation.attempt(["restore", file], { env });
  expect(stdout).toContain("theirs");
  expect(await installation.run(["restore", /before is in (.+)\./.exec(stderr)[1]])).toContain("ours");
});

test("metrics take their token, and neither they nor the request log hold a payload or a secret", async ({
  installation,
}) => {
  const token = "a token for the scraper".replaceAll(" ", "-");
  const key = await installation.run(["key", "create", "bot"]);
  const server = await installation.serve({
    env: { COUNTERSIGN_METRICS_TOKEN: token, COUNTERSIGN_LOG_REQUESTS: "on" },
  });
  await client(server.url, key).propose(refund({ summary: "hush", action: { card: "hush" } }));
  const page = await fetch(`${server.url}/join?token=hush`);
  expect(Object.fromEntries(page.headers)).toMatchObject({
    "x-frame-options": "DENY",
    "x-content-type-options": "nosniff",
  });

  const scrape = (bearer) => fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${bearer}` } });
  expect([(await scrape(key)).status, (await client(server.url).get("/ready")).status]).toEqual([401, 200]);
  const metrics = await (await scrape(token)).text();
  expect(metrics).toContain('countersign_proposals{workspace="default",status="pending"} 1');
  expect(metrics).toContain(
    'countersign_request_seconds_count{method="POST",route="/api/v1/proposals",status="201"} 1',
  );

  await server.stop();
  expect(server.log.trim().split("\n").map(JSON.parse)).toContainEqual(
    expect.objectContaining({ route: "/api/v1/proposals", status: 201 }),
  );
  for (const secret of ["hush", key, token]) expect(metrics + server.log).not.toContain(secret);
});
