import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "undici";
import { submissions } from "./envelopes.js";
import { load, median } from "./load.js";

const WAITING = 1_000;
const DECIDED = 200;

/** From sending a decision to its agent having the answer, while 1,000 agents wait. */
export async function timeWaking(decidingUrl, waitingUrl, key, token) {
  const proposals = [];
  await load(decidingUrl, key, submissions(WAITING), {
    status: 201,
    onAnswer: (text) => proposals.push(JSON.parse(text)),
  });
  const [agents, reviewer] = [new Pool(waitingUrl, { connections: WAITING }), new Pool(decidingUrl)];
  const send = async (pool, credential, request) =>
    (await pool.request({ ...request, headers: { authorization: `Bearer ${credential}` } })).body.text();
  const waits = proposals.map(({ id }) =>
    send(agents, key, { method: "GET", path: `/api/v1/proposals/${id}?wait=60` }).catch(() => {}),
  );
  await sleep(4_000);

  const times = [];
  for (const [index, { id, hash }] of proposals.slice(0, DECIDED).entries()) {
    const start = performance.now();
    const decided = send(reviewer, token, {
      method: "POST",
      path: `/api/v1/proposals/${id}/decisions`,
      body: JSON.stringify({ verdict: "reject", hash }),
    });
    if (!(await waits[index]).includes('"status":"rejected"')) throw new Error(`The wait on ${id} ended early`);
    times.push(performance.now() - start);
    await decided;
    await sleep(10);
  }
  await Promise.all([agents.destroy(), reviewer.destroy()]);
  return median(times);
}
