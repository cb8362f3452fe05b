import { setTimeout as sleep } from "node:timers/promises";
import { request } from "undici";
import { client } from "../../lib/testing/client.js";
import { envelope } from "./envelopes.js";
import { median } from "./load.js";
import { alongside, inMs, report } from "./measure.js";

const SIZE = 8_300_000;
const repeated = (item, length = SIZE) => `[${Array(Math.floor(length / (item.length + 1))).fill(item)}]`;
const row = (id) => ({
  kind: "row",
  table: "invoices",
  key: { id },
  before: { note: "a".repeat(350), cents: id },
  after: { note: "b".repeat(350), cents: 0 },
});

const SHAPES = {
  "one long text": () => `"action":{"text":"${"A line of text.\\n".repeat(SIZE / 17)}"}`,
  "10,000 rows": () =>
    `"action":{},"changes":${JSON.stringify(Array.from({ length: 10_000 }, (_none, id) => row(id)))}`,
  "150,000 small objects": () =>
    `"action":{"items":${repeated('{"id":123456,"sku":"AB-1234","price":19.90,"tags":["a"]}')}}`,
  "4,000,000 numbers": () => `"action":{"items":${repeated("7")}}`,
};

/** The longest that a read, and a write to the same workspace, wait while the server takes in and indexes the largest body. */
export async function timeStalls(url, key, settled) {
  const write = () => client(url, key).propose(envelope(1));
  for (const [shape, fields] of Object.entries(SHAPES)) {
    const [reads, writes] = [[], []];
    for (let count = 0; count < 6; count++) {
      const body = Buffer.from(
        `{"target_system":{"name":"stripe","operation":"load"},"idempotency_key":"${shape} ${count}",${fields()}}`,
      );
      async function send() {
        // The answer is left as bytes, or decoding it would hold up this process's own probes.
        const { statusCode, body: answer } = await request(`${url}/api/v1/proposals`, {
          method: "POST",
          headers: { authorization: `Bearer ${key}` },
          body,
        });
        await answer.dump({ limit: 4 * SIZE });
        if (statusCode !== 201) throw new Error(`${shape} answered ${statusCode}`);
        await sleep(1_200);
      }
      await settled();
      (count % 2 ? writes : reads).push((await alongside(url, send, count % 2 ? write : undefined)).slowest);
    }
    report(`longest stall by 8 MB: ${shape}`, `reads ${inMs(median(reads))}, writes ${inMs(median(writes))}`);
  }
}
