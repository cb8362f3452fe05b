import { randomUUID } from "node:crypto";
import { client } from "../../lib/testing/client.js";
import { load } from "./load.js";

const BATCH = 2_000;
const AGENTS = 5;
const WORDS = "refund invoice shipment duplicate customer ticket outage waiver renewal address".split(" ");
/** How many have the rare target, and the busy record, at any size, so that their pages are as full in each store. */
const FEW = 100;

function varied(number, size) {
  const record = `ch_${randomUUID().slice(0, 13)}`;
  const pick = (items, stride) => items[Math.floor(number / stride) % items.length];
  // Each number once, in an order that has nothing to do with the batches.
  const scattered = (number * 387_420_489) % size;
  return JSON.stringify({
    summary: `${pick(WORDS, 1)} for ${pick(WORDS, 10)} ${record}`,
    goal: pick(WORDS, 7),
    target_system: { name: scattered < FEW ? "rare" : pick(["stripe", "crm", "mail"], 1), operation: "update" },
    action: { record, amount_cents: number % 9_000 },
    affected_record: { type: "charge", id: scattered >= size - FEW ? "often" : record },
    source_evidence: [{ type: "ticket", id: number, summary: `The ${pick(WORDS, 3)} was confirmed.` }],
    risk_class: pick(["low", "review", "review", "sensitive"], 3),
    priority: pick(["low", null, "high"], 12),
    approval: { expires_at: new Date(Date.now() + (24 + (number % 100)) * 3_600_000).toISOString() },
    idempotency_key: record,
  });
}

/** Serves an installation, and fills it over REST with varied proposals, a tenth of which are decided. */
export async function serveFilled(installation, size) {
  const { run, token, settled } = installation;
  const keys = [];
  for (let count = 0; count < AGENTS; count++) keys.push(await run(["key", "create", `agent-${count}`]));
  const { url, pid } = await installation.serve();

  for (let stored = 0; stored < size; stored += BATCH) {
    const created = [];
    const requests = Array.from({ length: BATCH }, (_none, index) => ({
      path: "/api/v1/proposals",
      body: varied(stored + index, size),
    }));
    await load(url, keys[(stored / BATCH) % AGENTS], requests, {
      status: 201,
      onAnswer: (text) => created.length < BATCH / 10 && created.push(JSON.parse(text)),
    });
    const decisions = created.map(({ id, hash }) => ({
      path: `/api/v1/proposals/${id}/decisions`,
      body: JSON.stringify({ verdict: id % 2 ? "approve" : "reject", hash }),
    }));
    await load(url, token, decisions, { status: 200 });
  }
  await settled();

  const { created_at: middle } = (await client(url, token).get(`/proposals/${size / 2}`)).body;
  async function latency(query, count = 15) {
    const request = { path: `/api/v1/proposals?${query.replace("MIDDLE", middle)}` };
    return (await load(url, token, Array(count).fill(request), { status: 200, connections: 1 })).milliseconds;
  }
  return { ...installation, url, pid, size, latency };
}
