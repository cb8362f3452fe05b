import { request } from "node:http";
import { client } from "../lib/testing/client.js";
import { refund } from "../lib/testing/envelopes.js";
import { expect, test } from "./support/fixtures.js";

const MEGABYTE = 1024 * 1024;

test("every error has one shape, with the status that its code stands for", async ({ site }) => {
  const { agent } = site;
  const [editor, viewer] = [await site.api("editor"), await site.api("viewer")];
  const { id, hash } = await agent.propose(refund({ idempotency_key: "k" }));
  const cases = [
    [() => client(site.url).get("/proposals"), 401, "unauthenticated"],
    [() => client(site.url, "cs_key_wrong").post("/proposals", "{"), 401, "unauthenticated"],
    [() => agent.post("/proposals", "{"), 400, "invalid_json"],
    [() => agent.post("/proposals", Buffer.from('{"a": "é"}', "latin1")), 400, "invalid_json"],
    [() => agent.post("/proposals", "[]"), 422, "invalid"],
    [() => agent.post("/proposals", refund({ idempotency_key: "k" })), 422, "idempotency_key_reused"],
    [() => agent.post("/proposals", refund({ summary: "x".repeat(8 * MEGABYTE) })), 413, "too_large"],
    [() => editor.post("/proposals", refund()), 403, "forbidden"],
    [() => viewer.post(`/proposals/${id}/decisions`, { verdict: "approve", hash }), 403, "forbidden"],
    [() => agent.post(`/proposals/${id}/decisions`, { verdict: "approve", hash }), 403, "forbidden"],
    [() => editor.post(`/proposals/${id}/decisions`, { verdict: "approve", hash: "old" }), 409, "hash_mismatch"],
    [() => editor.get(`/proposals/${id}/decisions?verdict=approve&hash=${hash}`), 405, "method_not_allowed"],
    [() => editor.get("/audit/export"), 403, "forbidden"],
    [() => agent.get(`/proposals/${id}?wait=61`), 422, "invalid"],
    [() => agent.get("/proposals/99999999999999999999"), 404, "not_found"],
    [() => agent.get("/proposals/%ff"), 404, "not_found"],
    [() => agent.get("/nothing"), 404, "not_found"],
  ];
  for (const [call, status, code] of cases) {
    expect(await call(), String(call)).toMatchObject({
      status,
      body: { success: false, error: expect.any(String), code, message: expect.any(String) },
    });
  }
  expect((await agent.post(`/proposals/${id}/claim`, { claim_id: "c", hash })).body).toEqual({
    success: false,
    error: "Forbidden",
    code: "not_approved",
    message: "Can only execute approved proposals",
    status: "pending",
  });
});

test("a personal token decides over REST, by handle, and the door is on record", async ({ site }) => {
  const { handle, hash } = await site.agent.propose(refund());
  const { body } = await (await site.api("editor")).post(`/proposals/${encodeURIComponent(handle)}/decisions`, {
    verdict: "reject",
    hash,
    reason: "No",
  });
  expect(body).toMatchObject({
    status: "rejected",
    decision: { by: { type: "user", email: "editor@example.com" }, door: "api" },
  });
});

test("the Idempotency-Key header, quoted or not, is the same key as the field", async ({ site: { agent } }) => {
  const envelope = refund();
  const answers = [
    await agent.post("/proposals", envelope, { "idempotency-key": "k-1" }),
    await agent.post("/proposals", envelope, { "idempotency-key": '"k-1"' }),
    await agent.post("/proposals", `\ufeff${JSON.stringify({ ...envelope, idempotency_key: "k-1" }, null, "\t")}\r\n`),
  ];
  expect(answers.map(({ status, body }) => [status, body.id])).toEqual([
    [201, 1],
    [200, 1],
    [200, 1],
  ]);
  expect((await agent.post("/proposals/1/withdraw")).body.status).toBe("withdrawn");
});

test("a body of up to 8 MB is taken, whether or not it states its length", async ({ site }) => {
  const padded = (bytes) => JSON.stringify(refund({ idempotency_key: bytes })).padStart(bytes);
  expect((await site.agent.post("/proposals", padded(8 * MEGABYTE))).status).toBe(201);

  const inChunks = (body) =>
    new Promise((resolve, reject) => {
      const headers = { authorization: `Bearer ${site.agent.credential}`, "transfer-encoding": "chunked" };
      request(`${site.url}/api/v1/proposals`, { method: "POST", headers }, (answer) =>
        resolve(answer.resume().statusCode),
      )
        .on("error", reject)
        .end(body);
    });
  const bodies = ["", ...[1, 200_000, 270_000, 2 * MEGABYTE, 8 * MEGABYTE + 1].map(padded)];
  expect(await Promise.all(bodies.map(inChunks))).toEqual([400, 201, 201, 201, 201, 413]);
});

test("a key past its rate is told when to try again, and other keys are not held up", async ({ installation }) => {
  const [busy, calm] = [
    await installation.run(["key", "create", "busy"]),
    await installation.run(["key", "create", "calm"]),
  ];
  const { url } = await installation.serve({ env: { COUNTERSIGN_RATE_LIMIT: "2" } });
  const answers = await Promise.all(Array.from({ length: 30 }, () => client(url, busy).get("/proposals")));
  const refused = answers.find(({ status }) => status === 429);
  expect([refused.body.code, refused.headers.get("retry-after")]).toEqual(["rate_limited", "1"]);
  expect((await client(url, calm).get("/proposals")).status).toBe(200);
  expect((await client(url).get("/health")).body).toEqual({ status: "ok" });
});

test("the worker records expiries and lapsed leases that nobody asks about", async ({ site }) => {
  const editor = await site.api("editor");
  const { id, hash } = await site.agent.propose(refund());
  await editor.post(`/proposals/${id}/decisions`, { verdict: "approve", hash });
  await site.agent.post(`/proposals/${id}/claim`, { claim_id: "c", hash, lease_seconds: 1 });
  await site.agent.propose(refund({ approval: { expires_at: new Date(Date.now() + 4_000).toISOString() } }));
  await expect
    .poll(async () => (await site.sql('SELECT "status" FROM "Proposal" ORDER BY "id"')).map(({ status }) => status))
    .toEqual(["unknown", "expired"]);
});

test("a key revoked by command stops the next request, and stopping the server answers those who wait", async ({
  site,
}) => {
  const other = client(site.url, await site.run(["key", "create", "other"]));
  const waiting = site.agent.get(`/proposals/${(await site.agent.propose(refund())).id}?wait=60`);
  expect((await other.get("/proposals")).status).toBe(200);
  await site.run(["key", "revoke", "other"]);
  expect((await other.get("/proposals")).status).toBe(401);
  expect(await site.server.stop()).toEqual([0, null]);
  expect((await waiting).body.status).toBe("pending");
});
