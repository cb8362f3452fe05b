import { load, median } from "./load.js";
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

/** The longest that any other request waits while the server takes in, and then indexes, a body of the largest size. */
export async function timeStalls(url, key, settled) {
  for (const [shape, fields] of Object.entries(SHAPES)) {
    const stalls = [];
    for (let count = 0; count < 3; count++) {
      const body = Buffer.from(
        `{"target_system":{"name":"big","operation":"load"},"idempotency_key":"${shape} ${count}",${fields()}}`,
      );
      const { slowest } = await alongside(url, async () => {
        await load(url, key, [{ path: "/api/v1/proposals", body }], { status: 201, connections: 1 });
        await settled();
      });
      stalls.push(slowest);
    }
    report(`longest stall by 8 MB: ${shape}`, inMs(median(stalls)));
  }
}
