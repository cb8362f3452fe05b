import { client } from "../lib/testing/client.js";
import { refund } from "../lib/testing/envelopes.js";
import { expect, test } from "./support/fixtures.js";

const CONNECTIONS = 32;
const MOST_REQUESTS_EACH = 200;

test("killing the server under load loses no acknowledged proposal, and the chain verifies", async ({
  installation,
}) => {
  const key = await installation.run(["key", "create", "bot"]);
  const acknowledged = new Map();
  let interrupted = 0;

  for (const killAfter of [150, 333, 571]) {
    const server = await installation.serve({ env: { COUNTERSIGN_RATE_LIMIT: "0" } });
    const goal = acknowledged.size + killAfter;
    async function submitUntilKilled() {
      for (let count = 0; count < MOST_REQUESTS_EACH; count++) {
        const answer = await client(server.url, key)
          .post("/proposals", refund())
          .catch(() => null);
        if (!answer) return interrupted++;
        expect([answer.status, acknowledged.has(answer.body.id)]).toEqual([201, false]);
        acknowledged.set(answer.body.id, answer.body.hash);
        if (acknowledged.size === goal) server.stop("SIGKILL");
      }
    }
    await Promise.all(Array.from({ length: CONNECTIONS }, submitUntilKilled));
  }

  const agent = client((await installation.serve()).url, key);
  const stored = new Map();
  for (let cursor = ""; cursor !== null; ) {
    const { body } = await agent.get(`/proposals?limit=200&cursor=${cursor}`);
    for (const { id, hash } of body.items) stored.set(id, hash);
    cursor = body.next_cursor;
  }
  expect(interrupted).toBe(3 * CONNECTIONS);
  expect([...acknowledged].filter(([id, hash]) => stored.get(id) !== hash)).toEqual([]);
  expect(await installation.run(["audit", "verify"])).toBe(
    `Verified ${(stored.size + 2).toLocaleString("en")} events of workspace default.`,
  );
});
