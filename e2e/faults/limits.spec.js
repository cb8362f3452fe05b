import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { request } from "undici";
import { client } from "../../lib/testing/client.js";
import { refund } from "../../lib/testing/envelopes.js";
import { expect, test } from "../support/fixtures.js";

const MEGABYTE = 2 ** 20;

test("when the disk takes no more, writes get 503, reads go on, and nothing acknowledged is lost", async ({
  installation,
}) => {
  const key = await installation.run(["key", "create", "bot"]);
  const server = await installation.serve();
  const agent = client(server.url, key);
  const submit = (number) =>
    agent.post("/proposals", refund({ idempotency_key: number, action: { filler: "x".repeat(100_000) } }));
  // The kernel then refuses this process any write past that size of file, as it does on a full disk.
  const allow = (bytes) => execFileSync("prlimit", ["--pid", String(server.pid), `--fsize=${bytes}:`]);
  allow(statSync(join(installation.env.COUNTERSIGN_DATA, "countersign.db")).size + 2 * MEGABYTE);

  const statuses = [];
  for (let number = 0; number < 30; number++) statuses.push((await submit(number)).status);
  expect([...new Set(statuses)]).toEqual([201, 503]);
  const taken = statuses.filter((status) => status === 201).length;
  expect((await agent.get("/proposals")).body.items).toHaveLength(taken);

  allow("unlimited");
  expect((await submit(29)).body).toMatchObject({ id: taken + 1 });
  await server.stop("SIGKILL");
  expect(await installation.run(["audit", "verify"])).toContain("Verified");
  expect(await installation.sql("SELECT COUNT(*) AS count FROM Revision")).toEqual([{ count: taken + 1 }]);
});

test("bodies past each limit are refused, eight at a time, by a server with 256 MB of heap", async ({
  installation,
}) => {
  const key = await installation.run(["key", "create", "bot", "--scope", "propose,files:propose"]);
  const server = await installation.serve({ env: { NODE_OPTIONS: "--max-old-space-size=256" } });
  const agent = client(server.url, key);
  const many = (count, item) => Array(count).fill(item);
  const file = "x".repeat(2 * MEGABYTE + 1);
  const bodies = {
    size: refund({ action: { filler: "x".repeat(8 * MEGABYTE) } }),
    depth: `{"action":${"[".repeat(7 * MEGABYTE)}`,
    rows: refund({ changes: many(10_001, { kind: "row", table: "t", after: {} }) }),
    evidence: refund({ source_evidence: many(2_000_000, {}) }),
    rechecks: refund({ state_rechecks: many(101, { condition: "a" }) }),
    "a stated file": refund({ changes: [{ kind: "file", path: "a", after: file }] }),
    "a workspace's file": { target_system: { name: "files", operation: "write" }, action: { path: "a", text: file } },
  };
  for (const [limit, body] of Object.entries(bodies)) {
    const text = typeof body === "string" ? body : JSON.stringify(body);
    const answers = await Promise.all(many(8).map(() => agent.post("/proposals", text)));
    expect(
      answers.map(({ body }) => body.code),
      limit,
    ).toEqual(many(8, "too_large"));
  }

  // With no length stated, it must stop reading by itself.
  const endless = (function* () {
    for (let sent = 0; sent < 1_000; sent++) yield Buffer.alloc(MEGABYTE, " ");
  })();
  const { statusCode, body } = await request(`${server.url}/api/v1/proposals`, {
    method: "POST",
    headers: { authorization: `Bearer ${key}` },
    body: endless,
  });
  await body.dump();
  endless.return();
  expect([statusCode, (await agent.post("/proposals", refund())).status, server.log]).toEqual([413, 201, ""]);
});

// Parsed all at once, even eight would not fit. docs/performance.md has the figures for 64.
const LARGE = Number(process.env.LARGE_PROPOSALS ?? 8);

test(`${LARGE} proposals of 7.9 MB are classified again within 512 MB of heap, while other requests are served`, async ({
  installation,
}) => {
  test.setTimeout(LARGE * 30_000);
  const [key, otherKey] = [
    await installation.run(["key", "create", "bot"]),
    await installation.run(["key", "create", "other"]),
  ];
  const server = await installation.serve({ env: { NODE_OPTIONS: "--max-old-space-size=512" } });
  const [agent, other] = [client(server.url, key), client(server.url, otherKey)];

  const prices = (price) => Array.from({ length: 30 }, (_none, column) => `"c${column + 10}":${price}`).join();
  const rows = Array.from(
    { length: 10_000 },
    (_none, id) =>
      `{"kind":"row","table":"prices","key":{"id":${id}},"before":{${prices("12.50")}},"after":{${prices("13.50")}}}`,
  );
  for (let number = 0; number < LARGE; number++) {
    const envelope = `{"target_system":{"name":"shop","operation":"reprice"},"action":{"run":${number}},"changes":[${rows}]}`;
    expect(envelope.length).toBeGreaterThan(7_850_000);
    await agent.propose(envelope);
  }

  // One rule that has nothing to do with them, and then one that makes the server read every row.
  const unrelated = { name: "unrelated", target: "nothing", outcome: "deny" };
  const related = { name: "large", target: "shop", when: "size(changes) > 1000", outcome: "deny" };
  for (const rules of [[unrelated], [related]]) {
    await installation.run(["settings", "apply", "-"], { input: JSON.stringify({ rules }) });
    const behind = async () => (await installation.sql('SELECT "id" FROM "Proposal" WHERE "dueAt" < 1')).length;
    const [startedAt, waits] = [performance.now(), []];
    while ((await behind()) > 0) {
      const askedAt = performance.now();
      await other.propose(refund());
      expect((await other.get("/proposals")).status).toBe(200);
      waits.push(performance.now() - askedAt);
      await sleep(50);
    }
    // More than one between any two of them, so requests never queue behind the whole backlog.
    expect(waits.length).toBeGreaterThan(LARGE);
    const [seconds, longest] = [(performance.now() - startedAt) / 1000, Math.max(...waits)];
    console.log(
      `${rules[0].name}: ${seconds.toFixed(0)} s, ${waits.length} writes and lists, the longest ${longest.toFixed(0)} ms`,
    );
  }
  expect((await agent.get("/proposals?status=denied&limit=100")).body.items).toHaveLength(LARGE);

  const small = { env: { NODE_OPTIONS: "--max-old-space-size=512" } };
  expect(await installation.run(["settings", "replay", "-"], { ...small, input: "rules: []" })).toContain(
    `${LARGE} of`,
  );
  expect(await installation.run(["audit", "verify"], small)).toContain("Verified");
  expect(server.log).toBe("");
});
