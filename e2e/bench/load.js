import { Pool } from "undici";

const CONNECTIONS = 32;

export function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
}

/** Sends a fixed list of requests over kept-alive connections. Any answer but the expected one ends the run. */
export async function load(origin, credential, requests, { status, connections = CONNECTIONS, onAnswer }) {
  const pool = new Pool(origin, { connections });
  const headers = { authorization: `Bearer ${credential}`, "content-type": "application/json" };
  const times = [];
  let next = 0;

  async function work() {
    while (next < requests.length) {
      const { path, body } = requests[next++];
      const start = performance.now();
      const response = await pool.request({ path, method: body ? "POST" : "GET", headers, body });
      const text = await response.body.text();
      if (response.statusCode !== status) throw new Error(`${path} answered ${response.statusCode}: ${text}`);
      times.push(performance.now() - start);
      onAnswer?.(text);
    }
  }

  const start = performance.now();
  try {
    await Promise.all(Array.from({ length: connections }, work));
    return { rate: (1000 * requests.length) / (performance.now() - start), milliseconds: median(times) };
  } finally {
    await pool.destroy();
  }
}
