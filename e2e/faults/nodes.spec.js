import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort, withPostgres } from "../../bin/tasks/databases.js";
import { findProgram } from "../../bin/tasks/shell.js";
import { client } from "../../lib/testing/client.js";
import { refund } from "../../lib/testing/envelopes.js";
import { button, expect, signIn, test } from "../support/fixtures.js";
import { PASSWORD, ROOT, skewedBy } from "../support/installation.js";
import { onOwnPostgres, onSqlite } from "./cluster.js";

async function addPeople({ run }) {
  await run(["user", "add", "admin@example.com", "--role", "admin", "--password-stdin"], { input: PASSWORD });
  return Promise.all([run(["key", "create", "bot"]), run(["token", "create", "admin@example.com"])]);
}

test("nodes start at once, answer 503 while the database is away, and drain on SIGTERM", () =>
  onOwnPostgres(async (installation, database) => {
    const [one, two] = await Promise.all([installation.serve(), installation.serve({ env: skewedBy(-3_600_000) })]);
    const [key, token] = await addPeople(installation);
    const expires_at = new Date(Date.now() + 2_000).toISOString();
    const { id, hash } = await client(one.url, key).propose(refund({ approval: { expires_at } }));
    await client(one.url, token).post(`/proposals/${id}/decisions`, { verdict: "approve", hash });

    await database.stop();
    const statuses = () =>
      Promise.all(
        ["/api/v1/proposals", "/api/v1/ready", "/sign-in", "/api/v1/health"].map(
          async (path) => (await fetch(one.url + path, { headers: { authorization: `Bearer ${key}` } })).status,
        ),
      );
    await expect.poll(statuses).toEqual([503, 503, 503, 200]);
    expect((await client(two.url, key).post("/proposals", refund())).headers.get("retry-after")).toBe("2");
    await expect.poll(() => Date.now() > Date.parse(expires_at)).toBe(true);
    await database.start();
    await expect.poll(statuses).toEqual([200, 200, 200, 200]);
    // By the second node's own clock, nearly an hour is left.
    expect((await client(two.url, key).post(`/proposals/${id}/claim`, { claim_id: "c", hash })).body.code).toBe(
      "expired",
    );

    const pending = await client(one.url, key).propose(refund({ idempotency_key: "next" }));
    const waiting = client(two.url, key).get(`/proposals/${pending.id}?wait=60`);
    await client(two.url, key).get("/proposals");
    expect(await two.stop("SIGTERM")).toEqual([0, null]);
    expect((await waiting).body.status).toBe("pending");
  }));

test("copy moves a SQLite installation whole, and the one left behind runs nothing", () =>
  withPostgres({ durable: false }, (url) =>
    onSqlite(async (installation) => {
      const [key, token] = await addPeople(installation);
      const before = await installation.serve();
      const exact =
        '{"summary":"Zoë","target_system":{"name":"a","operation":"b"},"action":{"id":9007199254740993,"nul":"\\u0000"}}';
      const { id, hash } = await client(before.url, key).propose(exact);
      const { text } = await client(before.url, token).post(`/proposals/${id}/decisions`, { verdict: "approve", hash });
      const copy = () => installation.attempt(["copy", "--to", url]);
      expect((await copy()).stderr).toContain("Stop every node first");
      await before.stop();
      const earlier = join(installation.folder, "earlier.jsonl");
      await installation.run(["audit", "export"], { output: earlier });

      expect(await copy()).toMatchObject({ code: 0, stderr: expect.stringContaining("Verified") });
      expect((await copy()).stderr).toContain("already holds an installation");
      const env = { COUNTERSIGN_DATABASE_URL: url };
      expect(await installation.run(["audit", "verify", "--against", earlier], { env })).toContain("they continue");
      await installation.run(["key", "create", "bot", "--workspace", "second"], { env });

      const [moved, left] = await Promise.all([
        installation.serve({
          env: { COUNTERSIGN_DATABASE_URL: `${url}?application_name=ours` },
          port: new URL(before.url).port,
        }),
        installation.serve(),
      ]);
      expect((await client(moved.url, key).get(`/proposals/${id}`)).text).toBe(text);
      expect((await client(moved.url, key).get("/proposals?q=zo%C3%AB")).body.items).toHaveLength(1);
      expect((await client(left.url, key).get(`/proposals/${id}`)).body.status).toBe("unknown");

      const backup = join(installation.folder, "moved.backup");
      await installation.run(["backup", backup], { env });
      expect((await installation.attempt(["restore", backup], { env })).stderr).toContain("Stop every node first");
    }),
  ));

test("behind the example's nginx, on two nodes, sign-in, links, approval and live updates work", ({ openPage }) =>
  onOwnPostgres(async (installation) => {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}`;
    const [key] = await addPeople(installation);
    const nodes = await Promise.all([1, 2].map(() => installation.serve({ env: { COUNTERSIGN_URL: url } })));
    const site = readFileSync(join(ROOT, "examples/deploy/nginx.conf"), "utf8")
      .replace(/node(\d):3000/g, (_name, number) => new URL(nodes[number - 1].url).host)
      .replace("listen 8080", `listen 127.0.0.1:${port}`);
    const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
      .map((kind) => `${kind}_temp_path ${installation.folder};`)
      .join(" ");
    const file = join(installation.folder, "nginx.conf");
    writeFileSync(
      file,
      `daemon off; master_process off; pid ${installation.folder}/pid; events {} http { access_log off; ${paths} ${site} }`,
    );
    const program = findProgram(["nginx"], ["/usr/sbin"]);
    expect(program, 'nginx was not found. Install it, as with "apt-get install nginx-light".').toBeDefined();
    const nginx = spawn(program, ["-c", file, "-e", join(installation.folder, "nginx.log")], { stdio: "inherit" });

    try {
      await expect
        .poll(() =>
          fetch(`${url}/api/v1/ready`).then(
            ({ status }) => status,
            () => 0,
          ),
        )
        .toBe(200);
      const agent = client(url, key);
      const first = await agent.propose(refund({ idempotency_key: 1 }));
      const page = await openPage();
      await page.goto(first.url);
      await signIn(page, "admin@example.com");
      await expect(page).toHaveURL(`${url}/w/default/proposals/1`);
      await expect(page).toHaveTitle(/^\(1\)/);

      await agent.propose(refund({ idempotency_key: 2, summary: "Arrived live" }));
      await expect(page.getByRole("link", { name: /Arrived live/ })).toBeVisible();
      const waiting = agent.get("/proposals/1?wait=60");
      await button(page, "Approve").click();
      expect((await waiting).body.status).toBe("approved");
      await page.close();
    } finally {
      nginx.kill();
      await once(nginx, "exit");
    }
  }));
