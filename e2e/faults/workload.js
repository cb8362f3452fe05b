import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { client } from "../../lib/testing/client.js";

/** A small seeded generator, so that each worker makes the same choices from the same seed. */
export function randomFrom(seed) {
  let state = ((seed * 2_654_435_761) % 2_147_483_646) + 1;
  const next = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  return { next, pick: (items) => items[Math.floor(next() * items.length)] };
}

export const settingsFor = (receiver) => ({
  targets: {
    workflow: { kind: "http", url: receiver.url, secret: "SIGNING", timeout: "1s", lease: "2s" },
    ledger: { kind: "sql", secret: "LEDGER" },
  },
  capabilities: {
    book: {
      target: "ledger",
      table: "entries",
      operation: "insert",
      args: { job: "string", version: "integer" },
      set: { job: { arg: "job" }, version: { arg: "version" } },
    },
  },
});

/** An HTTP target that does the work whenever it is called, and then answers well, badly or never. */
export function unreliableTarget(history, random) {
  return async ({ body: { proposal, result_url: url, result_token: token }, response }) => {
    if (random.next() < 0.1) return random.pick([409, 422]);
    history.effects.push(proposal.envelope.action);
    const how = random.pick(["well", "well", "later", "hang", "drop", "error"]);
    if (how === "later") {
      const report = { method: "POST", headers: { authorization: `Bearer ${token}` }, body: '{"outcome":"succeeded"}' };
      void sleep(random.next() * 3_000)
        .then(() => fetch(url, report))
        .catch(() => {});
    }
    if (how === "drop") response.destroy();
    return { well: [200, { outcome: "succeeded" }], later: 202, error: 500 }[how];
  };
}

/** Agents, reviewers and executors. Each notes in `history` only what the server acknowledged, and what it really did. */
export function workers({ nodes, keys, history, seed }) {
  /** Repeats a call, on any node, until one answers it. */
  async function call(random, key, path, body) {
    for (let tries = 0; tries < 300; tries++) {
      const api = client(random.pick(nodes).url, key);
      const answer = await (body ? api.post(path, body) : api.get(path)).catch(() => null);
      if (answer?.status >= 500 && answer.status !== 503) history.faults.push(`${path} answered ${answer.status}`);
      if (answer && answer.status < 500) return answer;
      await sleep(100);
    }
    throw new Error(`No node answered ${path} for 30 seconds`);
  }

  async function propose(random) {
    const action = { job: randomUUID(), version: 1 };
    const [name, operation] = random.pick([
      ["stripe", "refund"],
      ["workflow", "send"],
      ["ledger", "book"],
    ]);
    const approval =
      random.next() < 0.3 ? { expires_at: new Date(Date.now() + 200 + random.next() * 1_500).toISOString() } : null;
    const envelope = { target_system: { name, operation }, action, idempotency_key: action.job, approval };
    for (let count = random.pick([1, 1, 2]); count > 0; count--) {
      const { status, body } = await call(random, keys.agent, "/proposals", envelope);
      if (status < 300) history.proposals.push({ id: body.id, job: action.job });
    }
  }

  async function review(random, token) {
    const { body: page } = await call(
      random,
      token,
      `/proposals?status=${random.pick(["pending", "pending", "pending", "approved,stale,failed"])}&limit=6`,
    );
    if (page.items.length === 0) return;
    const { id, hash, envelope } = (await call(random, token, `/proposals/${random.pick(page.items).id}`)).body;
    const verdict = random.pick(["approve", "approve", "approve", "approve", "reject", "revoke", "edit"]);
    if (verdict === "edit") {
      await call(random, token, `/proposals/${id}/revisions`, {
        hash,
        envelope: { ...envelope, action: { ...envelope.action, version: envelope.action.version + 1 } },
      });
      return;
    }
    // Noted when it is sent, since an approval whose answer is lost may still have been made.
    if (verdict === "approve") history.approvals.push({ ...envelope.action, hash });
    const { status } = await call(random, token, `/proposals/${id}/decisions`, { verdict, hash });
    if (status === 200) history.decisions.push({ id, hash, verdict });
  }

  async function execute(random) {
    const { body: page } = await call(random, keys.executor, "/proposals?status=approved&limit=3");
    const { id, hash, executor } = random.pick(page.items) ?? {};
    if (!id) return;
    if (executor === "server") return call(random, keys.executor, `/proposals/${id}/execute`, {});
    const claim_id = randomUUID();
    const { status, body } = await call(random, keys.executor, `/proposals/${id}/claim`, {
      claim_id,
      hash,
      lease_seconds: 2,
    });
    if (status !== 200) return;
    history.effects.push(body.envelope.action);
    // Some executors die before they report.
    if (random.next() < 0.1) return;
    const reported = await call(random, keys.executor, `/proposals/${id}/result`, { claim_id, outcome: "succeeded" });
    if (reported.status === 200) history.results.push({ id });
  }

  const roles = [
    propose,
    propose,
    ...keys.reviewers.flatMap((token) => Array(2).fill((random) => review(random, token))),
    execute,
    execute,
  ];
  return async (shouldGoOn) => {
    await Promise.all(
      roles.map(async (act, index) => {
        const random = randomFrom(seed * 100 + index);
        while (shouldGoOn()) await sleep(40, await act(random));
      }),
    );
  };
}
